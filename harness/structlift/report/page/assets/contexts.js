// An opened question: what each condition retrieved and replied, with the evidence marked.

const { measure, conditions, differences, causes, needs, tags: tagNames } = embedded("names");
const [RIGHT, WRONG] = {
  accuracy: ["right", "wrong"],
  evidence_recall: ["found", "missed"],
  answer_in_context: ["found", "missed"],
}[measure];
const OUTCOMES = { right: ["✓", RIGHT], wrong: ["✕", WRONG], failed: ["!", "not asked"], unscored: ["–", "not scored"] };
const DECIDERS = { rules: "graded by rule", judge: "graded by the judge", guess: "graded by a guess: the rules were unsure" };
let details, excerpts;

conditions.forEach((condition, number) => (condition.number = number));

function resultOf(question, condition) {
  const [outcome, percent, blame] = question.results[question.places[condition.number]];
  return { outcome, percent, blame };
}

function mark({ outcome, percent }, name) {
  const [sign, wording] = OUTCOMES[outcome];
  const told = measure === "evidence_recall" && percent !== null ? `${percent}% found` : wording;
  return element("span", `mark ${outcome}`, `${sign} `, name ? `${told} with ${name}` : told);
}

// Spans count code points, as Python does, and JavaScript's strings count UTF-16 units.
function textBetween(stretches, start, end) {
  const stretch = stretches.findLast(([from]) => from <= start);
  if (!stretch || start >= end) return "";
  const [from, text] = stretch;
  if (!/[\ud800-\udbff]/.test(text)) return text.slice(start - from, end - from);
  stretch[2] ??= Array.from(text);
  return stretch[2].slice(start - from, end - from).join("");
}

function passage(stretches, [start, end], evidence) {
  const shown = element("p", "");
  shown.dir = "auto";
  for (const [from, to] of evidence.toSorted((a, b) => a[0] - b[0])) {
    const [first, last] = [Math.max(from, start), Math.min(to, end)];
    if (first >= last) continue;
    shown.append(textBetween(stretches, start, first), element("mark", "", textBetween(stretches, first, last)));
    start = last;
  }
  shown.append(textBetween(stretches, start, end));
  return shown;
}

const labelled = (label, className, text) => element("p", className, element("b", "", label), element("bdi", "", text));

// A string is a heading line or, if it ends a line, a pipeline's passage that is not in the text word for word.
function contextPiece(piece, stretches, evidence) {
  if (Array.isArray(piece)) return passage(stretches, piece, evidence);
  return element("p", piece.endsWith("\n") ? "reworded" : "path", piece);
}

// `sharing` are conditions whose rows are the same.
function card(question, sharing, texts, rows) {
  const [first] = sharing;
  const result = resultOf(question, first);
  const [text, evidence, pieces, tokens, recall, reply, decidedBy, status, detail] = rows[question.places[first.number]];
  const facts = [
    causes[result.blame],
    status !== "ok" && status !== "unasked" && status.replaceAll("_", " "),
    status === "ok" && DECIDERS[decidedBy],
    recall !== null && measure !== "evidence_recall" && `${Math.round(100 * recall)}% of the evidence retrieved`,
    tokens !== null && `${tokens} tokens`,
  ];
  const made = element("article", "", element("h4", "", sharing.map(({ name }) => name).join(", ")));
  made.append(element("p", "note", sharing.length > 1 ? "These gave the same result." : first.meaning));
  made.append(element("p", "facts", mark(result), " ", facts.filter(Boolean).join(" · ")));
  if (detail) made.append(element("pre", "", detail));
  if (reply !== null) made.append(labelled("Reply", "reply", reply));
  const context = element("div", "context");
  context.tabIndex = 0;
  fill(context, pieces.map((piece) => contextPiece(piece, texts[text], evidence)));
  made.append(pieces.length ? context : element("p", "note", "Nothing was retrieved."));
  return made;
}

// Chosen conditions each get a card. With none chosen, the study's own share one where they agree.
function explain(question, item, chosen) {
  const tags = Object.entries(question.tags).map(([tag, value]) => ` · ${tag}: ${value}`);
  const body = element("div", "body", element("p", "note", question.id, tags.join("")));
  item.append(body);
  for (const answer of question.answers) body.append(labelled("Answer", "answer", answer));
  if (!question.detailed) {
    body.append(element("p", "notice", "This question's contexts and replies are only in rows.jsonl."));
    return;
  }
  if (!details) [details, excerpts] = embedded("details");
  const [place, rows] = details[question.place];
  const [text, evidence] = rows[0];
  const quoted = evidence.map((span) => textBetween(excerpts[place][text], ...span));
  if (quoted.length) body.append(labelled("Evidence", "evidence", quoted.join(" … ")));
  const own = Map.groupBy(conditions.filter(({ isOwn }) => isOwn), ({ number }) => question.places[number]);
  const groups = chosen.length ? chosen.map((condition) => [condition]) : [...own.values()];
  body.append(element("div", "cards", ...groups.map((sharing) => card(question, sharing, excerpts[place], rows))));
}

function scrollToEvidence(item) {
  for (const context of item.querySelectorAll(".context")) {
    context.scrollTop = (context.querySelector("mark")?.offsetTop ?? 0) - 60;
  }
}
