// A source's outline beside the reference's.

function showOutlines(documents) {
  const [doc, source, changesOnly] = ["document", "source", "changes"].map((name) => byId(`outline-${name}`));

  function draw(list, outline, changes) {
    const levels = [];
    const items = outline.map(([level, title, page], place) => {
      while (levels.length && levels.at(-1) >= level) levels.pop();
      levels.push(level);
      const kinds = changes[place];
      const item = element("li", kinds[0] ?? "", element("bdi", "", title || "(untitled)"));
      item.append(...kinds.map((kind) => element("b", "", kind)), element("small", "", page ? `p. ${page}` : ""));
      item.style.setProperty("--depth", Math.min(levels.length - 1, 10));
      return item;
    });
    fill(list, items.filter((_, place) => !changesOnly.checked || changes[place].length));
  }

  function compare() {
    const { reference, comparisons } = documents[doc.selectedIndex];
    const shown = comparisons[source.selectedIndex];
    draw(byId("outline-gold"), reference, shown.gold);
    draw(byId("outline-pred"), shown.outline, shown.pred);
    const counts = ["missing", "extra", ...(shown.by_tree ? ["renamed", "moved"] : [])].map((kind) => {
      const side = kind === "extra" ? shown.pred : shown.gold;
      return `${side.filter((kinds) => kinds.includes(kind)).length} ${kind}`;
    });
    const score = shown.score === null ? "" : `Outline score ${shown.score.toFixed(3)}. `;
    byId("outline-counts").textContent = `${score}Headings: ${counts.join(", ")}.`;
    byId("outline-name").textContent = shown.source;
    byId("outline-rough").hidden = shown.by_tree;
  }

  function chooseDocument() {
    const sources = documents[doc.selectedIndex].comparisons.map((comparison) => comparison.source);
    const kept = Math.max(sources.indexOf(source.value), 0);
    offer(source, sources);
    source.selectedIndex = kept;
    compare();
  }

  offer(doc, documents.map((outlines) => outlines.doc));
  doc.onchange = chooseDocument;
  source.onchange = changesOnly.onchange = compare;
  chooseDocument();
}

if (byId("outline-document")) showOutlines(embedded("outlines"));
