// Filters the lists of sources. The search page has scripts of its own.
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

  const filter = document.getElementById("v-filter");
  if (filter) filterSources(filter);
})();
