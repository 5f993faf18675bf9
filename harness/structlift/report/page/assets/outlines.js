// A source's outline beside the reference's, a row for each heading of either.

const CHANGES = ["missing", "extra", "renamed", "moved"];
const DEEPEST_INDENT = 8;

// Each heading with its depth and its parent, which levels give only by comparison.
function nested(outline) {
  const path = [];
  return outline.map(([level, title, page]) => {
    while (path.length && path.at(-1).level >= level) path.pop();
    path.push({ level, title: title.trim() || "(untitled)", page, depth: path.length, parent: path.at(-1) });
    return path.at(-1);
  });
}

function headingCell(heading, changes) {
  const cell = element("div", "");
  if (!heading) return cell;
  const title = element("span", "", element("bdi", "", heading.title));
  if (changes.includes("moved")) {
    title.append(element("small", "", heading.parent ? `under ${heading.parent.title}` : "at the top level"));
  }
  cell.append(title, element("small", "", heading.page ? `p. ${heading.page}` : ""));
  cell.style.setProperty("--depth", Math.min(heading.depth, DEEPEST_INDENT));
  return cell;
}

function showOutlines(documents) {
  const [docChoice, sourceChoice] = [byId("outline-document"), byId("outline-source")];

  function draw() {
    const { doc, reference, comparisons } = documents.find(({ doc }) => doc === view.get("outline")) ?? documents[0];
    const { source, outline, score, rows } = comparisons.find((c) => c.source === view.get("from")) ?? comparisons[0];
    offer(docChoice, documents.map(({ doc }) => [doc, doc]), doc);
    offer(sourceChoice, comparisons.map(({ source }) => [source, source]), source);

    const having = (test) => rows.filter(([, , changes]) => test(changes));
    const groups = [
      ["all", "All", rows],
      ["differences", "Differences", having((changes) => changes.length)],
      ...CHANGES.map((kind) => [kind, capitalised(kind), having((changes) => changes.includes(kind))]),
    ];
    const shown = offerGroups(byId("outline-groups"), groups, view.get("headings"), (headings) =>
      view.set({ headings }, "outlines"),
    );
    const [gold, pred] = [nested(reference), nested(outline)];
    const row = ([inGold, inPred, changes]) => {
      const [left, right] = [headingCell(gold[inGold], changes), headingCell(pred[inPred], changes)];
      return element("li", changes[0] ?? "", left, element("b", "", changes.join(", ")), right);
    };
    fill(byId("outline-rows"), shown.map(row));
    byId("outline-pane").scrollTop = 0;
    byId("outline-name").textContent = source + (score === null ? "" : ` (outline score ${score.toFixed(3)})`);
  }

  const choose = () => view.set({ outline: docChoice.value, from: sourceChoice.value }, "outlines");
  docChoice.onchange = sourceChoice.onchange = choose;
  view.watch(draw, ["outline", "from", "headings"]);
}

if (byId("outline-document")) showOutlines(embedded("outlines"));
