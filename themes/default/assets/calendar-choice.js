// Narrows the calendar to the groups and categories in the address, as in ?groups=a1,b2&categories=music.
// An event shows if it is in any of them. Those that the page lacks come from a script for each.
(() => {
  "use strict";

  const bar = document.getElementById("v-chosen");
  const chooser = document.getElementById("v-chooser");
  const opener = document.getElementById("v-to-groups");
  const days = document.querySelector(".v-days");
  if (!bar || !chooser || !opener || !days) return;

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const folder = new URL("../calendar/", document.currentScript.src);
  const storageKey = `vesper-choice ${folder}`;
  const fields = ["groups", "categories"];
  const fieldOf = (option) => (option.category ? "categories" : "groups");
  const peekSize = 3;
  const busySize = 30;
  const comingSize = 50;

  function make(tag, properties, ...content) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...content);
    return made;
  }

  // Loading

  const loaded = new Map();
  window.vesperCalendar = (data) => document.currentScript.deliver(data);

  function load(stem) {
    if (!loaded.has(stem)) {
      const promise = new Promise((deliver, fail) => {
        document.head.append(make("script", { src: new URL(`${stem}.js`, folder), deliver, onerror: fail }));
      });
      loaded.set(stem, promise);
      promise.catch(() => loaded.delete(stem));
    }
    return loaded.get(stem);
  }

  const idOf = (event) => event.p.slice(event.p.indexOf("#") + 1);

  async function eventsOf(options) {
    const lists = await Promise.all(options.map((option) => load(option.stem)));
    const byId = new Map(lists.flatMap((list) => list.events).map((event) => [idOf(event), event]));
    return { events: [...byId.values()].sort((a, b) => a.s - b.s), headings: Object.assign({}, ...lists.map((list) => list.days)) };
  }

  // The choice

  function queryOf(options) {
    return fields
      .map((field) => [field, options.filter((option) => fieldOf(option) === field).map((option) => option.id)])
      .filter(([, ids]) => ids.length > 0)
      .map(([field, ids]) => `${field}=${ids.join(",")}`)
      .join("&");
  }

  function optionsIn(query, options) {
    const names = (field) => new URLSearchParams(query).getAll(field).flatMap((list) => list.toLowerCase().split(","));
    return options.filter((option) => names(fieldOf(option)).some((name) => name === option.id || name === option.name.toLowerCase()));
  }

  function remembered() {
    try {
      return localStorage.getItem(storageKey) ?? "";
    } catch {
      return ""; // the reader has turned storage off
    }
  }

  function remember(query) {
    try {
      localStorage.setItem(storageKey, query);
    } catch {
      // The address still has it.
    }
  }

  // Showing it

  // What narrowing changes is put back before each new choice.
  const whole = all(".v-days, .v-days > section, .v-list, .v-days > .v-ongoing, .v-cell, .v-peek, .v-count")
    .map((element) => ({ element, className: element.className, children: [...element.childNodes] }));
  const cards = new Map(all(".v-agenda-day .v-event").map((card) => [`${card.closest(".v-agenda-day").id} ${card.id.split("-").at(-1)}`, card]));

  function restore() {
    for (const { element, className, children } of whole) {
      element.className = className;
      element.hidden = false;
      if (children.length !== element.childNodes.length || children.some((child, i) => child !== element.childNodes[i])) element.replaceChildren(...children);
    }
  }

  const classOf = (event) => `v-c${event.c}${event.x ? " v-cancelled" : ""}`;
  const titleOf = (event) => make("bdi", { className: "v-what" }, event.t);
  const dateOf = (dayId) => dayId.slice("day-".length);
  const isOn = (date) => (event) => event.d <= date && date <= (event.l ?? event.d);
  const isTarget = (card) => location.hash === `#${card.id}`;

  function entry(event, dayId) {
    const flag = event.x ? [make("b", { className: "v-flag" }, bar.dataset.cancelled), " "] : [];
    return cards.get(`${dayId} ${idOf(event).split("-").at(-1)}`) ??
      make("a", { className: `v-brief ${classOf(event)}`, href: new URL(event.p, folder) },
        make("span", { className: "v-when" }, event.w), " ", titleOf(event), " ", ...flag, make("bdi", { className: "v-venue" }, event.v));
  }

  // A link to an event shows it, whatever is chosen.
  function fillDay(day, events) {
    const entries = events.map((event) => entry(event, day.id));
    const linked = all(".v-event", day).filter((card) => isTarget(card) && !entries.includes(card));
    day.querySelector(".v-list").replaceChildren(...linked, ...entries);
    day.classList.toggle("v-free", linked.length + entries.length === 0);
  }

  // Those that begin on a day stand before those that go on.
  function onDay(events, date) {
    return events.filter(isOn(date)).sort((a, b) => (a.d < date) - (b.d < date));
  }

  function fillCell(cell, events) {
    const date = dateOf(cell.dataset.day);
    const today = onDay(events, date);
    const links = today.slice(0, peekSize).map((event) =>
      make("a", { className: classOf(event), href: new URL(event.p, folder) }, ...(event.h && event.d === date ? [make("span", {}, event.h), " "] : []), titleOf(event)));
    if (today.length > peekSize) {
      const more = cell.closest(".v-grid").dataset.more.replace("{1}", today.length - peekSize);
      links.push(make("a", { className: "v-rest", href: cell.querySelector(".v-pick").href }, more));
    }
    cell.querySelector(".v-peek")?.replaceChildren(...links);
    cell.querySelector(".v-count").textContent = today.length || "";
    cell.classList.toggle("v-free", today.length === 0);
  }

  function fillDays(events) {
    for (const day of all(".v-agenda-day", days)) fillDay(day, onDay(events, dateOf(day.id)));
    const ids = new Set(events.map(idOf));
    for (const list of all(":scope > .v-ongoing", days)) {
      for (const card of all(".v-event", list)) if (!ids.has(card.id) && !isTarget(card)) card.remove();
      list.hidden = !list.querySelector(".v-event");
    }
    const count = all(".v-list > *", days).length;
    // A month that has become short is shown whole, unless a day of it has been chosen.
    if (count <= busySize && !location.hash) days.classList.remove("v-busy");
    if (count === 0 && !days.matches(".v-sheet, .v-one-day") && !days.querySelector(".v-empty")) days.prepend(nothing());
  }

  const nothing = () => make("p", { className: "v-empty" }, bar.dataset.nothing);

  function newDay(date, heading) {
    const today = date === bar.dataset.today ? [make("b", {}, bar.dataset.todayWord), " "] : [];
    return make("section", { className: "v-agenda-day", id: `day-${date}` }, make("h2", {}, ...today, heading), make("div", { className: "v-list" }));
  }

  // The next events of the choice, however far off. One that is under way stands under today.
  function fillComing(events, headings, size) {
    const byDate = new Map();
    const coming = events.filter((event) => !event.o);
    let shown = 0;
    for (const event of coming) {
      const date = event.d < bar.dataset.today ? bar.dataset.today : event.d;
      if (!byDate.has(date) && shown >= size) break;
      byDate.set(date, [...(byDate.get(date) ?? []), event]);
      shown++;
    }
    // The page's own days stay, since links lead to them.
    const sections = new Map(all(".v-agenda-day", days).map((day) => [dateOf(day.id), day]));
    for (const date of byDate.keys()) if (!sections.has(date)) sections.set(date, newDay(date, headings[date]));
    for (const [date, day] of sections) fillDay(day, byDate.get(date) ?? coming.filter((event) => event.d === date));
    const later = make("button", { className: "v-button v-forth", type: "button" }, bar.dataset.later);
    later.addEventListener("click", () => {
      fillComing(events, headings, shown + comingSize);
      carryChoice();
      days.querySelector(".v-pager button")?.focus({ preventScroll: true });
    });
    const end = shown < coming.length ? [make("p", { className: "v-pager" }, later)] : shown === 0 ? [nothing()] : [];
    days.replaceChildren(...[...sections.keys()].sort().map((date) => sections.get(date)), ...end);
  }

  // Links to the calendar's other days take the choice along.
  let query = "";
  function carryChoice() {
    for (const link of all(".v-heading a, .v-picker a, .v-days h2 a, .v-brief, .v-rest, .v-pager a")) {
      if (link !== opener && !link.getAttribute("href").startsWith("#")) link.search = query;
    }
  }

  let latest;
  async function narrow(options) {
    latest = options;
    const { events, headings } = await eventsOf(options);
    if (latest !== options) return;
    restore();
    query = queryOf(options);
    if (query) {
      if (days.matches(".v-coming")) fillComing(events, headings, comingSize);
      else fillDays(events);
      for (const cell of all(".v-cell[data-day]")) fillCell(cell, events);
    }
    bar.hidden = !query;
    bar.querySelector("ul").replaceChildren(...options.map((option) =>
      make("li", { className: option.category ? "" : `v-by v-c${option.color}` }, make("a", { href: new URL(`${option.stem}.html`, folder) }, option.name))));
    opener.classList.toggle("v-primary", query !== "");
    document.body.classList.toggle("v-narrowed", query !== "");
    const address = new URL(location);
    address.search = query;
    history.replaceState(null, "", address);
    // An element that has been moved is no longer the target, by which the style sheet picks the day.
    if (document.getElementById(location.hash.slice(1))?.matches(":not(:target)")) location.replace(address);
    carryChoice();
  }

  // The chooser

  const boxes = new Map();
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const find = chooser.querySelector("input");

  function choose(options) {
    remember(queryOf(options));
    narrow(options).catch(() => location.assign(`?${queryOf(options)}${location.hash}`));
  }

  function filterBoxes() {
    for (const [option, box] of boxes) box.parentNode.hidden = !fold(option.name).includes(fold(find.value.trim()));
    for (const list of all("fieldset", chooser)) list.hidden = !list.querySelector("label:not([hidden])");
  }

  async function openChooser() {
    // Groups are known by name. Of categories there may be hundreds, so the fullest come first.
    const weight = (option) => (option.category ? option.count : 0);
    for (const option of [...await load("groups/index")].sort((a, b) => weight(b) - weight(a))) {
      if (!boxes.has(option)) {
        boxes.set(option, make("input", { type: "checkbox", value: option.id }));
        chooser.querySelector(`[name=${fieldOf(option)}] > div`).append(make("label", { className: option.category ? "" : `v-c${option.color}` },
          boxes.get(option), make("bdi", {}, option.name), make("small", {}, option.count || "")));
      }
      boxes.get(option).checked = latest?.includes(option) ?? false;
    }
    filterBoxes();
    chooser.showModal();
  }

  opener.addEventListener("click", (event) => {
    event.preventDefault();
    openChooser().catch(() => location.assign(opener.href));
  });
  find.addEventListener("input", filterBoxes);
  chooser.addEventListener("change", (event) => {
    if (event.target !== find) choose([...boxes.keys()].filter((option) => boxes.get(option).checked));
  });
  chooser.addEventListener("click", (event) => {
    if (event.target.matches("dialog, button")) chooser.close(); // the dialog itself is only its backdrop
  });
  document.getElementById("v-all-groups").addEventListener("click", () => {
    choose([]);
    opener.focus();
  });

  // A friend's link shows the friend's choice, and leaves the visitor's own for the next visit.
  async function start(wanted) {
    days.ariaBusy = "true";
    try {
      await narrow(optionsIn(wanted, await load("groups/index")));
    } catch {
      // A script is missing, and the page stays whole.
    }
    days.ariaBusy = null;
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }
  const wanted = fields.some((field) => new URLSearchParams(location.search).has(field)) ? location.search : remembered();
  if (wanted) start(wanted);
})();
