// One document's pairs, reference beside prediction.

const scoredDocuments = new Map(embedded("pairs").map((found) => [found.id, found]));
const documentMenu = byId("pairs-document");
const kindMenu = byId("pairs-kind");

function markedTable(rows, tag) {
  const cell = ([text, colSpan, rowSpan, differs]) =>
    Object.assign(element("td", differs ? `cell-${tag}` : "", differs ? element(tag, "", text) : text), { colSpan, rowSpan });
  return element("table", "", ...rows.map((row) => element("tr", "", ...row.map(cell))));
}

function markedSide({ runs, rows }, title, tag) {
  const content = element("div", "pair-content");
  Object.assign(content, { dir: "auto", tabIndex: 0 });
  if (rows?.length) fill(content, [markedTable(rows, tag)]);
  else if (runs?.length) fill(content, runs.map(([text, differs]) => (differs ? element(tag, "", text) : text)));
  else fill(content, [element("i", "note", "Nothing")]);
  return element("div", "pair-side", element("small", "", title), content);
}

function pairCard({ kind, value, sides }) {
  const title = element("h3", "", element("span", "pair-kind", kind), element("span", "pair-score", value.toFixed(3)));
  const both = [markedSide(sides[0], "Reference", "del"), markedSide(sides[1], "Prediction", "ins")];
  return element("div", `card pair pair-${kind}`, title, ...both);
}

function drawPairs() {
  const shown = scoredDocuments.get(view.get("doc")) ?? scoredDocuments.values().next().value;
  const kinds = [...new Set(shown.pairs.map((pair) => pair.kind))].sort();
  const kind = kinds.includes(view.get("kind")) ? view.get("kind") : "";
  const pairs = shown.pairs.filter((pair) => !kind || pair.kind === kind);
  documentMenu.value = shown.id;
  fill(kindMenu, [new Option("Everything", ""), ...kinds.map((name) => new Option(name, name))]);
  kindMenu.value = kind;
  const held = shown.pairs.length < shown.count ? ` This page holds ${shown.pairs.length} of the document's ${shown.count}.` : "";
  byId("pairs-count").textContent = `${pairs.length} ${pairs.length === 1 ? "pair" : "pairs"}, worst first.${held}`;
  fill(byId("pairs"), pairs.map(pairCard));
}

if (scoredDocuments.size) {
  fill(documentMenu, [...scoredDocuments.keys()].map((id) => new Option(id, id)));
  documentMenu.addEventListener("change", () => view.set({ doc: documentMenu.value }, "document"));
  kindMenu.addEventListener("change", () => view.set({ kind: kindMenu.value }, "document"));
  view.watch(drawPairs, ["doc", "kind"]);
}
