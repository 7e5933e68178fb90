// Narrows the calendar to some groups, and marks the day that is shown. The rest works without it.
(() => {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const boxes = all(".v-legend input");
  const reset = document.getElementById("v-all-groups");
  const opener = document.getElementById("v-to-groups");
  const grid = document.querySelector(".v-grid");
  if (!reset || !opener || !grid) return;
  const label = opener.textContent;
  const peekSize = 3;

  // The choice holds for all pages of this calendar, which share the folder of this script.
  const storageKey = `vesper-groups ${document.currentScript.src}`;

  function remembered() {
    try {
      return localStorage.getItem(storageKey)?.split(" ") ?? [];
    } catch {
      return []; // the reader has turned storage off
    }
  }

  function remember(chosen) {
    try {
      localStorage.setItem(storageKey, chosen.join(" "));
    } catch {
      // Then the choice holds for this page only.
    }
  }

  function link(className, href, ...content) {
    const made = Object.assign(document.createElement("a"), { className, href });
    made.append(...content);
    return made;
  }

  function peekAt(event, day) {
    const made = link(event.className, `#${event.id}`);
    made.classList.remove("v-event");
    const start = event.querySelector(".v-when > time");
    if (start?.dateTime.startsWith(`${day.id.slice("day-".length)}T`)) {
      made.append(Object.assign(document.createElement("span"), { textContent: start.textContent }), " ");
    }
    made.append(event.querySelector(".v-what").cloneNode(true));
    return made;
  }

  function refill(cell) {
    const to = cell.querySelector(".v-pick").hash;
    const day = document.getElementById(to.slice(1));
    const events = all(".v-event:not([hidden])", day);
    const links = events.slice(0, peekSize).map((event) => peekAt(event, day));
    if (events.length > peekSize) links.push(link("v-rest", to, grid.dataset.more.replace("{1}", events.length - peekSize)));
    cell.querySelector(".v-peek").replaceChildren(...links);
    cell.querySelector(".v-count").textContent = events.length || "";
    cell.classList.toggle("v-free", events.length === 0);
  }

  // With no box ticked, all groups show.
  function narrow() {
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    const narrowed = chosen.length > 0;
    for (const event of all(".v-event")) {
      event.hidden = narrowed && !event.dataset.groups.split(" ").some((group) => chosen.includes(group));
    }
    for (const list of all(".v-agenda-day, .v-ongoing")) {
      list.classList.toggle("v-free", !list.querySelector(".v-event:not([hidden])"));
    }
    all(".v-peek").forEach((peek) => refill(peek.parentNode));
    document.body.classList.toggle("v-narrowed", narrowed);
    opener.classList.toggle("v-primary", narrowed);
    opener.textContent = narrowed ? opener.dataset.narrowed.replace("{1}", chosen.length) : label;
    reset.hidden = !narrowed;
    remember(chosen);
  }

  function showTarget() {
    const target = document.getElementById(location.hash.slice(1));
    if (target?.matches(".v-event")) {
      // A link to an event shows it, whichever groups are chosen.
      Object.assign(target, { open: true, hidden: false });
      target.parentNode.classList.remove("v-free");
    }
    const day = target?.closest(".v-agenda-day") ?? document.querySelector(".v-busy > .v-opening");
    for (const pick of all(".v-pick")) pick.ariaCurrent = pick.hash === `#${day?.id}` ? "true" : null;
  }

  const chosen = remembered();
  for (const box of boxes) {
    box.hidden = boxes.length < 2;
    box.checked = chosen.includes(box.value);
    box.addEventListener("change", narrow);
  }
  reset.addEventListener("click", () => {
    for (const box of boxes) box.checked = false;
    narrow();
    boxes[0].focus();
  });
  if (boxes.some((box) => box.checked)) narrow();
  addEventListener("hashchange", showTarget);
  showTarget();
})();
