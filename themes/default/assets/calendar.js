// Follows links to events that have moved, marks the day that is shown, and works the buttons.
// The calendar can be read without it.
(() => {
  "use strict";

  const all = (selector) => [...document.querySelectorAll(selector)];
  const folder = new URL("../calendar/", document.currentScript.src);

  // A finder marks the address, or a page from the browser's cache could send the visitor back to it for ever.
  const mark = "found";
  const query = new URLSearchParams(location.search);
  let found = query.has(mark);
  if (found) {
    query.delete(mark);
    const address = new URL(location);
    address.search = query;
    history.replaceState(null, "", address);
  }

  function goOn(href, marked) {
    const address = new URL(href, folder);
    const search = new URLSearchParams(location.search);
    if (marked) search.set(mark, "");
    address.search = search;
    location.replace(address);
  }

  function showTarget() {
    const id = location.hash.slice(1);
    const target = document.getElementById(id);
    if (document.querySelector(".v-finder")) {
      if (target?.matches(".v-finder > a")) goOn(target.href, true);
      return;
    }
    const digit = /^event-([0-9a-f])[0-9a-f]{11}$/.exec(id)?.[1];
    if (digit && !target && !found) goOn(`events/${digit}.html#${id}`);
    found = false;
    if (target?.matches(".v-cut > .v-agenda-day")) goOn(target.querySelector("h2 a").href);
    if (target?.matches(".v-event")) {
      target.open = true;
      target.closest(".v-ongoing")?.setAttribute("open", "");
    }
    const day = target?.closest(".v-agenda-day") ?? document.querySelector(".v-busy > .v-opening, .v-one-day > .v-agenda-day");
    for (const cell of all(".v-cell[data-day]")) cell.querySelector(".v-pick").ariaCurrent = cell.dataset.day === day?.id ? "true" : null;
  }
  addEventListener("hashchange", showTarget);
  showTarget();

  function button(id, action) {
    const element = document.getElementById(id);
    element?.removeAttribute("hidden");
    element?.addEventListener("click", () => action(element));
  }

  // Without a clipboard, as on a site with no TLS, the address is left selected.
  async function copy(text, element) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return false;
    }
    const label = (element.dataset.label ??= element.textContent);
    element.textContent = document.getElementById("v-copy").dataset.copied;
    setTimeout(() => (element.textContent = label), 2000);
    return true;
  }

  button("v-print", () => print());
  button("v-copy", (element) => {
    const address = document.getElementById("v-address");
    address.select();
    copy(address.value, element);
  });

  // The link to an event would lead straight back to it, so it is handed over instead.
  addEventListener("click", async (event) => {
    const link = event.target.closest?.(".v-event [rel=bookmark]");
    if (!link || event.ctrlKey || event.metaKey || !document.getElementById("v-copy")) return;
    event.preventDefault();
    if (!(await copy(link.href, link))) location.assign(link.href);
  });
})();
