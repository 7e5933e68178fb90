// Extras for every page. The site works without them.
(() => {
  "use strict";

  // j and k go to the next and the previous post, and past the last one to the next page.
  const allPosts = () => [...document.querySelectorAll(".v-post, .v-lines > li, .v-results > li")];
  const lastPost = "#v-last";

  function goTo(post) {
    post.tabIndex = -1;
    post.focus({ preventScroll: true });
    post.scrollIntoView();
  }

  function step(forward) {
    const posts = allPosts();
    if (posts.length === 0) return;
    const line = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
    const top = (post) => post.getBoundingClientRect().top - line;

    // Near the page's end a post cannot reach the top, so the one in focus counts while it shows.
    const at = posts.indexOf(document.activeElement);
    let next;
    if (at >= 0 && top(posts[at]) > -2 && top(posts[at]) < innerHeight) {
      next = posts[at + (forward ? 1 : -1)];
    } else {
      next = forward ? posts.find((post) => top(post) > 2) : posts.findLast((post) => top(post) < -2);
    }
    const page = document.querySelector(forward ? ".v-pager .v-forth" : ".v-pager .v-back");
    if (next) goTo(next);
    else if (page) location.assign(page.href + (forward ? "" : lastPost));
  }

  // k arrives from the next page. The mark leaves the address, so that Back and a reload keep their place.
  if (location.hash === lastPost && allPosts().length > 0) {
    history.replaceState(null, "", location.pathname + location.search);
    goTo(allPosts().at(-1));
  }

  function search() {
    const query = document.getElementById("v-query");
    if (query) query.focus();
    else document.getElementById("v-to-search")?.click();
  }

  const keys = new Map([
    ["j", () => step(true)],
    ["k", () => step(false)],
    ["/", search],
  ]);

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys.has(event.key)) return;
    if (event.target.closest?.("input, textarea, select, [contenteditable]")) return;
    event.preventDefault();
    keys.get(event.key)();
  });
  document.querySelector(".v-keys")?.removeAttribute("hidden");

  // Adds the reader's own time to each event, where it is not the planet's.
  function addLocalTimes() {
    const starts = document.querySelectorAll('.v-when > time[datetime*="T"]:first-child');
    if (starts.length === 0) return;
    // The reader's own way of writing a time, if it is in the page's language.
    const page = document.documentElement.lang;
    const locale = navigator.languages.find((tag) => tag.split("-")[0] === page.split("-")[0]) ?? (page || undefined);
    const clock = { hour: "numeric", minute: "2-digit" };
    const sameDay = new Intl.DateTimeFormat(locale, clock);
    const otherDay = new Intl.DateTimeFormat(locale, { weekday: "short", ...clock });
    for (const start of starts) {
      const moment = new Date(start.dateTime);
      const planetClock = new Date(start.dateTime.slice(0, 19));
      if (planetClock.getTime() === moment.getTime()) continue;
      const format = planetClock.getDate() === moment.getDate() ? sameDay : otherDay;
      const note = document.createElement("span");
      note.className = "v-local";
      note.textContent = `(${document.body.dataset.yourTime.replace("{1}", format.format(moment))})`;
      start.parentNode.append(" ", note);
    }
  }
  addLocalTimes();
})();
