// Runs the search page.
(() => {
  "use strict";

  const pageSize = 10;
  // pause, in milliseconds, spares the files of the words that a reader only passes through while typing.
  const pause = 150;
  // stride is how many old segments are read between two looks at what has been found.
  const stride = 4;

  const [box, query, found, results, more, older] = ["search", "query", "found", "results", "show-more", "search-older"].map((id) =>
    document.getElementById(`v-${id}`),
  );
  const fields = [...box.querySelectorAll("[name]")];
  const say = box.dataset;
  const words = window.vesperWords;
  const index = window.vesperIndex(`${say.root}search/`);

  const language = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang || undefined;
  const dateFormat = (parts) => new Intl.DateTimeFormat(language, { day: "numeric", month: "short", year: "numeric", timeZone: "UTC", ...parts });
  const formats = { post: dateFormat(), day: dateFormat({ weekday: "short" }), hour: dateFormat({ weekday: "short", hour: "numeric", minute: "2-digit" }) };

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  }

  const separated = (parts) => parts.filter(Boolean).flatMap((part, i) => (i ? [" · ", part] : part));

  // A date is on the planet's clock, wherever the reader is.
  function date({ at, cancelled }, isEvent) {
    const hasHour = at.includes("T");
    const format = formats[hasHour ? "hour" : isEvent ? "day" : "post"];
    const time = element("time", { dateTime: at }, format.format(new Date(hasHour ? `${at}Z` : at)));
    return cancelled ? element("span", {}, element("s", {}, time), ` (${say.cancelled})`) : time;
  }

  function result(piece, terms) {
    const { dates = [], event, lang = "" } = piece;
    const isOff = event && !piece.more && dates.every((d) => d.cancelled);
    const href = /^([a-z][a-z0-9+.-]*:|\/)/i.test(piece.link) ? piece.link : say.root + piece.link;
    const when = [...dates.map((d) => date(isOff ? { at: d.at } : d, event)), piece.more && "…"];
    const who = [piece.place, piece.by].map((text) => text && element("bdi", {}, ...words.mark(text, terms)));
    const item = element("li", {}, element("a", { href, lang, dir: "auto" }, ...words.mark(piece.title, terms)));
    if (event) item.append(" ", element("span", { className: isOff ? "v-state v-off" : "v-state" }, isOff ? say.cancelled : say.event));
    for (const line of event ? [when, who] : [[...when, ...who]]) item.append(" ", element("p", {}, ...separated(line)));
    // Many a text opens with its own title, and a short one may be nothing else.
    const whole = piece.text.join("");
    const text = `${whole} `.startsWith(`${piece.title} `) ? whole.slice(piece.title.length + 1) : whole;
    if (text) item.append(" ", element("p", { className: "v-passage", lang, dir: "auto" }, ...words.passage(text, terms, piece.later)));
    return item;
  }

  // wish is how much the reader has asked for: so many results, and whether from all the old posts too.
  let wish = { shown: pageSize, thorough: false, ...history.state };
  // latest counts the searches, so that one which has been overtaken can tell.
  let latest = 0;
  let timer;

  function report(count, remark) {
    const verdict = count ? say.found.replace("{1}", count) : remark ? "" : say.none;
    found.textContent = separated([verdict, remark]).join("");
  }

  async function search(isCurrent) {
    const asked = Object.fromEntries(fields.map((field) => [field.name, field.value]));
    const terms = words.terms(asked.q);
    if (terms.length === 0) return clear(asked.q.trim() && say.none);

    const segments = (await index.segments()).filter((s) => !asked.year || (s.first <= asked.year && asked.year <= s.last));
    const waiting = segments.filter((s) => s.old);
    const under = new index.Search(terms, asked);
    const items = new Map();
    for (let round = segments.filter((s) => !s.old); ; round = waiting.splice(0, stride)) {
      await Promise.all(round.map((segment) => under.add(segment)));
      const hits = under.ranked();
      const goesOn = waiting.length > 0 && (wish.thorough || hits.length < pageSize);
      // A thorough search would fetch the text of many a result that the next round displaces.
      const shown = goesOn && wish.thorough ? null : hits.slice(0, wish.shown);
      if (!isCurrent()) return;
      await Promise.all((shown ?? []).filter((hit) => !items.has(hit)).map(async (hit) => items.set(hit, result(await index.piece(hit), terms))));
      if (!isCurrent()) return;
      if (shown) results.replaceChildren(...shown.map((hit) => items.get(hit)));
      report(hits.length, goesOn ? say.loading : waiting.length > 0 && say.recent);
      more.hidden = hits.length <= results.children.length;
      older.hidden = goesOn || waiting.length === 0;
      if (!goesOn) return;
    }
  }

  function clear(message) {
    results.replaceChildren();
    more.hidden = older.hidden = true;
    found.textContent = message;
  }

  function interrupt() {
    clearTimeout(timer);
    results.setAttribute("aria-busy", "true");
    return ++latest;
  }

  async function update() {
    const mine = interrupt();
    for (const toWholePlanet of document.querySelectorAll("#v-whole a")) toWholePlanet.search = location.search;
    const isCurrent = () => mine === latest;
    try {
      await search(isCurrent).catch(() => {
        if (!isCurrent()) return null;
        index.reopen();
        return search(isCurrent);
      });
    } catch {
      if (isCurrent()) clear(say.failed);
    }
    if (isCurrent()) results.setAttribute("aria-busy", "false");
  }

  // The search stands in the address, for the Back button and for links.
  function restart() {
    const given = new URLSearchParams(fields.filter((field) => field.value).map((field) => [field.name, field.value])).toString();
    history.replaceState(null, "", given ? `?${given}` : location.pathname);
    wish = { shown: pageSize, thorough: false };
    interrupt();
    timer = setTimeout(update, pause);
  }

  // widen leaves the focus on the first result that the reader has not seen, since its button may go.
  async function widen(change, firstNew) {
    Object.assign(wish, change);
    await update();
    results.children[firstNew]?.querySelector("a").focus({ preventScroll: true });
  }

  function rememberPlace() {
    if (results.children.length > 0) history.replaceState({ ...wish, top: scrollY }, "");
  }

  for (const field of fields) {
    field.value = new URLSearchParams(location.search).get(field.name) ?? "";
    if (field.selectedIndex < 0) field.selectedIndex = 0;
    field.addEventListener("input", restart);
  }
  more.addEventListener("click", () => widen({ shown: wish.shown + 2 * pageSize }, wish.shown));
  older.addEventListener("click", () => widen({ thorough: true }, 0));
  addEventListener("click", rememberPlace);
  addEventListener("pagehide", rememberPlace);
  box.hidden = false;

  const { top } = wish;
  if (top === undefined) query.focus();
  if (query.value) found.textContent = say.loading;
  update().then(() => top !== undefined && latest === 1 && scrollTo(0, top));
})();
