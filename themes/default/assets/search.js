// Searches the posts on the search page, and filters the lists of sources on others.
(() => {
  "use strict";

  const query = document.getElementById("v-query");
  const found = document.getElementById("v-found");

  // Letters that Unicode does not take apart, as people type them without the key.
  const letters = { ß: "ss", ł: "l", ø: "o", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i", ħ: "h", ŧ: "t", ς: "σ" };

  // Letter case, accents, quotes and commas make no difference.
  const fold = (text) =>
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f]|['‘’‚`]/g, "")
      .replace(/[ßłøđðþæœıħŧς]/g, (letter) => letters[letter])
      .replace(/["“”„«»‹›「」『』,、]/g, " ");

  // A # counts only after a letter, as in C#.
  const queryWords = () => fold(query.value).split(/\s+/).map((word) => word.replace(/^#+/, "")).filter(Boolean);

  const verdict = (box, count) => (count ? box.dataset.found.replace("{1}", count) : box.dataset.none);

  // The query stands in the address, for the Back button and for links.
  function watchQuery(box, update) {
    query.addEventListener("input", () => {
      const address = query.value ? `?${new URLSearchParams({ q: query.value })}` : location.pathname;
      history.replaceState(null, "", address);
      update();
    });
    query.value = new URLSearchParams(location.search).get("q") ?? "";
    box.hidden = false;
  }

  function filterSources(box) {
    const groups = [...document.querySelectorAll(".v-group")].map((group) => ({
      group,
      rows: [...group.querySelectorAll(".v-sources > li, tbody > tr")].map((row) => ({ row })),
    }));
    // Every card says "Feed", and every row's held posts have much the same reasons.
    const textOf = (row) =>
      [...row.querySelectorAll("h2, .v-subtitle, .v-source, td > p, .v-state")].map((part) => part.textContent)
        .concat([...row.querySelectorAll(".v-links a")].map((link) => link.host + link.pathname)).join("\n");

    function update() {
      const words = queryWords();
      let count = 0;
      for (const { group, rows } of groups) {
        const before = count;
        for (const item of rows) {
          item.row.hidden = !words.every((word) => (item.text ??= fold(textOf(item.row))).includes(word));
          if (!item.row.hidden) count++;
        }
        group.hidden = count === before;
      }
      found.textContent = words.length ? verdict(box, count) : "";
    }
    watchQuery(box, update);
    update();
  }

  // Each of the index's scripts calls vesperSearch with rows of [headline, link, author, source,
  // date, tags], newest first. They are scripts so that this works from disk.
  function searchPosts(box) {
    const pageSize = 100;
    const results = document.getElementById("v-results");
    const more = document.getElementById("v-show-more");
    const waiting = (box.dataset.scripts ?? "").split(" ").filter(Boolean);
    const language = document.documentElement.lang;
    const dates = new Intl.DateTimeFormat(language === "en" ? "en-GB" : language, { dateStyle: "medium", timeZone: "UTC" });
    const posts = [];
    let matches = [];
    let progress = box.dataset.loading ?? "";
    // place is where the reader was on leaving, until enough results are back to go there.
    let place = history.state;
    let wanted = Math.max(place?.shown ?? 0, pageSize);

    function element(name, text) {
      const made = document.createElement(name);
      made.textContent = text;
      return made;
    }

    function line({ row: [headline, link, author, source, date] }) {
      const title = element("a", headline || link);
      title.dir = "auto";
      title.href = /^([a-z][a-z0-9+.-]*:|\/)/i.test(link) ? link : box.dataset.root + link;
      const day = new Date(date);
      const by = author && author !== source ? `${source} · ${author}` : source;
      const item = document.createElement("li");
      item.append(element("span", isNaN(day) ? date : dates.format(day)), " ", title, " ", element("bdi", by));
      return item;
    }

    function show() {
      results.append(...matches.slice(results.children.length, wanted).map(line));
      more.hidden = results.children.length === matches.length;
      const soFar = progress && matches.length === 0 ? "" : verdict(box, matches.length);
      found.textContent = queryWords().length ? [soFar, progress].filter(Boolean).join(" · ") : "";
      if (place && results.children.length >= place.shown) {
        scrollTo(0, place.top);
        place = null;
      }
    }

    // look adds the matches among some posts, so what is on the page stays where it is.
    function look(among) {
      const words = queryWords();
      for (const post of words.length ? among : []) {
        const [headline, , author, source, , tags] = post.row;
        post.text ??= fold([headline, author, source, tags].join("\n"));
        if (words.every((word) => post.text.includes(word))) matches.push(post);
      }
      show();
    }

    function restart() {
      [matches, wanted, place] = [[], pageSize, null];
      results.replaceChildren();
      look(posts);
    }

    // One script at a time, so that the newest posts do not share the line with ten years of others.
    function loadNext(ending = "") {
      if (waiting.length === 0) {
        progress = ending;
        show();
        place = null;
        return;
      }
      const script = document.createElement("script");
      script.src = waiting.shift();
      script.addEventListener("load", () => loadNext(ending));
      script.addEventListener("error", () => loadNext(box.dataset.failed));
      document.head.append(script);
    }

    function rememberPlace() {
      const shown = results.children.length;
      if (shown > 0 && !place) history.replaceState({ shown, top: scrollY }, "");
    }

    window.vesperSearch = (rows) => {
      const added = rows.map((row) => ({ row }));
      for (const post of added) posts.push(post);
      look(added);
    };
    more.addEventListener("click", () => {
      wanted = results.children.length + pageSize;
      show();
    });
    addEventListener("click", rememberPlace);
    addEventListener("pagehide", rememberPlace);
    addEventListener("DOMContentLoaded", () => loadNext());
    watchQuery(box, restart);
    if (!place) query.focus();
    show();
  }

  const search = document.getElementById("v-search");
  const filter = document.getElementById("v-filter");
  if (search) searchPosts(search);
  if (filter) filterSources(filter);
})();
