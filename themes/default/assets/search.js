// Searches the index in the browser. Each of the index's scripts calls vesperSearch with rows of
// [headline, link, author, source, date, tags]. They are scripts so that this works from disk.
(() => {
  "use strict";

  const pageSize = 100;
  const box = document.getElementById("v-search");
  const query = document.getElementById("v-query");
  const found = document.getElementById("v-found");
  const results = document.getElementById("v-results");
  const more = document.getElementById("v-show-more");
  const posts = [];
  let matches = [];

  // Letter case, accents and a keyboard's plain apostrophe make no difference.
  const fold = (text) =>
    text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "").replace(/[‘’]/g, "'").replace(/ß/g, "ss");

  function element(name, text) {
    const made = document.createElement(name);
    made.textContent = text;
    return made;
  }

  function line({ row: [headline, link, author, source, date] }) {
    const title = element("a", headline || link);
    title.dir = "auto";
    title.href = /^([a-z][a-z0-9+.-]*:|\/)/i.test(link) ? link : box.dataset.root + link;
    const by = author && author !== source ? `${source} · ${author}` : source;
    const item = document.createElement("li");
    item.append(element("span", date), " ", title, " ", element("bdi", by));
    return item;
  }

  function showMore() {
    const shown = results.children.length;
    results.append(...matches.slice(shown, shown + pageSize).map(line));
    more.hidden = results.children.length === matches.length;
  }

  function search() {
    const words = fold(query.value).split(/\s+/).filter(Boolean);
    matches = words.length === 0 ? [] : posts.filter((post) => {
      const [headline, , author, source, , tags] = post.row;
      post.text ??= fold([headline, author, source, tags].join("\n"));
      return words.every((word) => post.text.includes(word));
    });
    const verdict = matches.length ? box.dataset.found.replace("{1}", matches.length) : box.dataset.none;
    found.textContent = words.length ? verdict : "";
    results.replaceChildren();
    showMore();
  }

  window.vesperSearch = (rows) => {
    for (const row of rows) posts.push({ row });
    search();
  };

  // The query stands in the address, for the Back button and for links.
  query.addEventListener("input", () => {
    search();
    const address = query.value ? `?${new URLSearchParams({ q: query.value })}` : location.pathname;
    history.replaceState(null, "", address);
  });
  more.addEventListener("click", showMore);
  query.value = new URLSearchParams(location.search).get("q") ?? "";
  box.hidden = false;
  query.focus();
  search();
})();
