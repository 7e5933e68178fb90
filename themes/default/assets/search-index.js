// Looks words up in the site's index, and ranks what has them. Vesper's docs/search.md describes the files.
// They are scripts so that this works from disk.
window.vesperIndex = (folder) => {
  "use strict";

  // A posting's value holds how much the text is about the word, the block that first has it, and where else it stands.
  const levels = 8;
  const maxBlocks = 128;
  const fieldWorth = [0, 0.35, 0.8, 1]; // nowhere; an author, source or tag; a long title; a short one
  const inTitle = 2;

  const files = new Map();
  // A browser may keep any file but the list of segments, which has the others' versions.
  let [opened, afresh] = [Date.now(), ""];

  window.vesperSearch = ([, content]) => {
    document.currentScript.content = content;
  };

  function fetchScript(address) {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = address;
      script.onload = script.onerror = () => {
        script.remove();
        if (script.content) resolve(script.content);
        else reject(new Error(`${address} did not load`));
      };
      document.head.append(script);
    });
  }

  async function load(name, version, stamp) {
    const address = `${folder}${name}.js?v=${version}${afresh}`;
    if (!files.has(address)) files.set(address, fetchScript(address));
    const content = await files.get(address);
    if (stamp && content.stamp !== stamp) throw new Error(`${address} is from another build`);
    return content;
  }

  const loadHead = (segment) => load(`words-${segment.name}`, segment.version);

  function* numbers(text) {
    for (let i = 0, n = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 93) {
        n = n * 32 + code - 93;
      } else {
        yield n * 52 + code - 40;
        n = 0;
      }
    }
  }

  function* pairs(text) {
    const all = numbers(text);
    for (const first of all) yield [first, all.next().value];
  }

  // The index is in the order of code points, and JavaScript compares halves of them.
  const sortKey = (word) => word.replace(/[\ud800-\udfff]/g, "\uffff$&");

  // postings returns, by document, the best match of a term in a segment.
  async function postings(segment, { word, isStart }) {
    const finds = (other) => (isStart ? other.startsWith(word) : other === word);
    const head = await loadHead(segment);
    const bounds = head.bounds ? head.bounds.split(" ") : [];
    const shards = [bounds.filter((bound) => sortKey(bound) <= sortKey(word)).length];
    while (shards.at(-1) < bounds.length && finds(bounds[shards.at(-1)])) shards.push(shards.at(-1) + 1);

    const matches = new Map();
    for (const shard of await Promise.all(shards.map((n) => load(`words-${segment.name}-${n}`, segment.version, head.stamp)))) {
      const lists = shard.postings.split(" ");
      shard.words.split(" ").forEach((other, i) => {
        if (!finds(other)) return;
        // The word itself counts the most, and then a plural or the like.
        const likeness = [1, 0.85, 0.7][other.length - word.length] ?? 0.5;
        let n = -1;
        for (const [gap, value] of pairs(lists[i])) {
          const [level, block, field] = [value % levels, Math.floor(value / levels) % maxBlocks, Math.floor(value / levels / maxBlocks)];
          const match = { worth: likeness * (level / (levels - 1) + fieldWorth[field]), inTitle: field >= inTitle, block: level ? block : -1 };
          const known = matches.get((n += gap + 1)) ?? match;
          const [better, worse] = match.worth > known.worth ? [match, known] : [known, match];
          matches.set(n, { worth: better.worth, inTitle: better.inTitle || worse.inTitle, block: better.block < 0 ? worse.block : better.block });
        }
      });
    }
    return { matches, size: head.size };
  }

  // A Search gathers the documents that have all its terms, a segment at a time.
  class Search {
    constructor(terms, { source, year }) {
      this.terms = terms;
      this.all = [...terms, ...[source && `@${source}`, year && `=${year}`].filter(Boolean).map((word) => ({ word }))];
      this.counts = this.all.map(() => ({ having: 0, seen: 0 }));
      this.hits = [];
    }

    // Most old segments lack a search's words, so they are asked for one at a time. The others, for all at once.
    async add(segment) {
      const asked = segment.old ? [] : await Promise.all(this.all.map((term) => postings(segment, term)));
      const lists = [];
      let documents;
      for (const [i, term] of this.all.entries()) {
        if (segment.old && documents?.length === 0) break;
        const { matches, size } = asked[i] ?? (await postings(segment, term));
        this.counts[i].having += matches.size;
        this.counts[i].seen += size;
        documents = (documents ?? [...matches.keys()]).filter((n) => matches.has(n));
        lists.push(matches);
      }
      const { size, over } = await loadHead(segment);
      for (const n of documents) this.hits.push({ segment, n, isOver: n >= size - over, matches: this.terms.map((_, i) => lists[i].get(n)) });
    }

    // ranked has first the hits with every term in the title, and last the events that are over.
    // A rare term counts for more, and of equals the newer is first.
    ranked() {
      const rarity = this.counts.map(({ having, seen }) => Math.log(1 + (seen - having + 0.5) / (having + 0.5)));
      const rarestFirst = [...this.terms.keys()].sort((a, b) => rarity[b] - rarity[a]);
      for (const hit of this.hits) {
        hit.inTitle = hit.matches.every((match) => match.inTitle);
        hit.worth = hit.matches.reduce((sum, match, i) => sum + rarity[i] * match.worth, 0);
        hit.block = rarestFirst.map((i) => hit.matches[i].block).find((block) => block >= 0) ?? 0;
      }
      return [...this.hits].sort((a, b) => a.isOver - b.isOver || b.inTitle - a.inTitle || b.worth - a.worth || a.segment.rank - b.segment.rank || a.n - b.n);
    }
  }

  // piece returns what a result shows of a hit, with the part of its text that has its block.
  async function piece({ segment, n, block }) {
    const { packs } = await load(`places-${segment.name}`, segment.version, (await loadHead(segment)).stamp);
    let start = 0; // of the pack
    for (const pack of packs) {
      let end = start;
      for (const [file, [documents, endBlock]] of [...pairs(pack.starts)].entries()) {
        end += documents;
        if (n < end || (n === end && block < endBlock)) {
          const { pieces } = await load(`text-${pack.name}-${file}`, segment.version, pack.stamp);
          return pieces.find((p) => p.n === n - start);
        }
      }
      start = end;
    }
    throw new Error(`segment ${segment.name} has no document ${n}`);
  }

  return {
    Search,
    piece,
    segments: async () => (await load("index", opened)).map((segment, rank) => ({ ...segment, rank })),
    // reopen forgets all that was loaded, for when the site has been built again.
    reopen() {
      files.clear();
      opened = Date.now();
      afresh = `.${opened}`;
    },
  };
};
