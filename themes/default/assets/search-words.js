// Reads what a reader types into words, by the rules of the index, and finds them again in a text.
window.vesperWords = (() => {
  "use strict";

  const maxLength = 40;
  // Fewer letters than this find only that very word.
  const minStart = 3;

  // Letters that Unicode does not take apart, as people type them without the key.
  const respelt = { ß: "ss", ł: "l", ø: "o", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i", ħ: "h", ŧ: "t", ς: "σ", "’": "'", "ʼ": "'" };
  const toRespell = new RegExp(`[${Object.keys(respelt).join("")}]`, "g");
  // Accents, the vowels of Hebrew and Arabic, and characters that do not show.
  const ignored = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\ufe00-\ufe0f]|[\u00ad\u0640\u2060\u200c\u200d]/g;

  const fold = (text) => text.normalize("NFKD").toLowerCase().replace(ignored, "").replace(toRespell, (c) => respelt[c]).normalize("NFC");

  // Chinese, Japanese, Thai and their like have no spaces, and are found by each pair of neighbours.
  const blocks = String.raw`[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\u{20000}-\u{3ffff}]`;
  const letter = String.raw`(?:(?!${blocks})[\p{L}\p{N}\p{M}])`;
  const unspaced = String.raw`(?:(?=${blocks})[\p{L}\p{N}\p{M}])`;
  const runs = new RegExp(`(${unspaced}+)|${letter}+`, "gu");
  const compounds = new RegExp(String.raw`\d+(?:\.\d+)+|(?<!${letter})[a-z](?:#|\+\+)`, "gu");
  // A name is a word apart from the version that follows it, and a mere v is no name.
  const namedVersions = new RegExp(String.raw`(${letter}*(?!\d)${letter})(?=\d+\.\d)`, "gu");

  function term(text, isUnspaced = false) {
    const letters = [...text].slice(0, maxLength);
    const isStart = letters.length >= minStart || (isUnspaced ? letters.length === 1 : /^[가-힣]/.test(text));
    return { word: letters.join(""), isStart, isUnspaced };
  }

  // terms returns the words that a result must all have. One that isStart also finds the words that it starts.
  function terms(typed) {
    const text = fold(typed).replace(namedVersions, (name) => (name === "v" ? " " : `${name} `));
    const wholes = text.match(compounds) ?? [];
    const parts = wholes.flatMap((whole) => whole.split(/[.#+]/));
    const all = [...text.matchAll(runs)].flatMap(([run, isUnspaced]) => {
      if (!isUnspaced) return parts.includes(run) ? [] : term(run);
      const row = [...run];
      return row.length === 1 ? term(run, true) : row.slice(1).map((next, i) => term(row[i] + next, true));
    });
    return [...new Map([...all, ...wholes.map((whole) => term(whole))].map((t) => [t.word, t])).values()];
  }

  function pattern({ word, isStart, isUnspaced }) {
    if (isUnspaced) return new RegExp(word, "gu");
    const spelt = [...word].map((c) => c.replace(/[.+]/, "\\$&")).reduce((all, c) => all + (/\d$/.test(all) ? "'?" : "['.-]?") + c);
    const before = word.includes(".") ? String.raw`(?<!\d)` : `(?<!${letter})`;
    return new RegExp(before + spelt + (isStart ? `${letter}*` : String.raw`(?:(?!${letter})|(?<!\d)(?=\d+\.\d))`), "gu");
  }

  // A sign is a character with those that folding may join to it: marks, parts of a Korean syllable, and narrow kana's voicing.
  const signs = /.(?:\p{M}|[\u1160-\u11ff\uff9e\uff9f])*/gsu;

  // places returns where a text has the terms, in order.
  function places(text, wanted) {
    let folded = "";
    const origins = []; // for each place in folded
    for (const { 0: sign, index } of text.matchAll(signs)) {
      folded += sign.length === 1 && sign < "\x80" ? sign.toLowerCase() : fold(sign);
      while (origins.length < folded.length) origins.push(index);
    }
    origins.push(text.length);
    return wanted
      .flatMap((t) => [...folded.matchAll(pattern(t))].map(({ 0: found, index }) => ({ term: t, from: origins[index], to: origins[index + found.length] })))
      .sort((a, b) => a.from - b.from);
  }

  // marked returns a part of a text as nodes, with the places that lie in it marked.
  function marked(text, found, from = 0, to = text.length) {
    const nodes = [];
    let at = from;
    for (const place of found.filter((p) => p.from >= from && p.to <= to)) {
      if (place.from > at || nodes.length === 0) nodes.push(text.slice(at, place.from), document.createElement("mark"));
      nodes.at(-1).append(text.slice(Math.max(at, place.from), place.to));
      at = Math.max(at, place.to);
    }
    return [...nodes, text.slice(at, to)];
  }

  // passage returns the few lines of a text that have the most terms, the closest together.
  function passage(text, wanted, startsLater) {
    const length = new RegExp(blocks, "u").test(text.slice(0, 100)) ? 120 : 240;
    const lead = length / 4;
    const found = places(text, wanted);
    let best = { at: 0, worth: 0 };
    found.forEach((first, i) => {
      const seen = new Set();
      for (let j = i; found[j]?.to <= first.from + length - lead; j++) {
        const worth = seen.add(found[j].term).size * length - (found[j].from - first.from);
        if (worth > best.worth) best = { at: first.from, worth };
      }
    });
    // It starts and ends between words if there is a space nearby, and never inside a character.
    const cutNear = (at, limit) => {
      const space = text.indexOf(" ", at);
      return space >= 0 && space < limit ? space : at + /[\udc00-\udfff]/.test(text[at]);
    };
    const from = best.at < length / 2 ? 0 : cutNear(best.at - lead, best.at);
    const to = from + length + lead >= text.length ? text.length : cutNear(from + length, from + length + lead);
    return [from > 0 || startsLater ? "…" : "", ...marked(text, found, from, to), to < text.length ? " …" : ""];
  }

  return { terms, passage, mark: (text, wanted) => marked(text, places(text, wanted)) };
})();
