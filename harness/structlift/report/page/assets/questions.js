// The list of questions. Only one page of it is in the document, and a question's contexts only once it is opened.

const PAGE = 25;
const { conditions, controls, causes, tags: tagNames, answered } = embedded("names");
const OUTCOMES = {
  right: ["✓", answered ? "right" : "evidence found"],
  wrong: ["✕", answered ? "wrong" : "evidence missed"],
  failed: ["!", "failed"],
  unscored: ["–", "not scored"],
};
const folded = (text) => text.normalize("NFKC").toLowerCase();
const questions = embedded("index").map(([id, doc, text, answers, tags, outcomes, blames, detailed], place) => {
  const searched = folded([id, doc, text, ...answers, ...Object.values(tags)].join("\n"));
  const compared = outcomes.filter((_, number) => !controls[number]);
  const disputed = compared.includes("right") && compared.includes("wrong");
  return { id, doc, text, answers, tags, outcomes, blames, detailed, place, searched, disputed };
});
let details, excerpts;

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

function badge(outcome, condition) {
  const [sign, wording] = OUTCOMES[outcome];
  const shown = element("i", `badge ${outcome}`, sign);
  shown.role = "img";
  shown.ariaLabel = shown.title = condition ? `${condition}: ${wording}` : wording;
  return shown;
}

const labelled = (label, className, text) => element("p", className, element("b", "", label), element("bdi", "", text));

function conditionCard(question, number, texts, row) {
  const [text, evidence, pieces, tokens, recall, reply, decidedBy, status, detail] = row;
  const [outcome, blame] = [question.outcomes[number], question.blames[number]];
  const facts = [
    blame ? causes[blame] : OUTCOMES[outcome][1],
    decidedBy === "judge" && "graded by the judge",
    recall !== null && `recall ${Math.round(100 * recall)}%`,
    tokens !== null && `${tokens} tokens`,
  ];
  const card = element("article", "", element("h4", "", badge(outcome), conditions[number]));
  card.append(element("p", "note", facts.filter(Boolean).join(" · ")));
  if (outcome === "failed") card.append(labelled(status.replaceAll("_", " "), "reply", detail));
  if (reply !== null) card.append(labelled("Reply", "reply", reply));
  const context = element("div", "context");
  context.tabIndex = 0;
  const shown = (piece) => (Array.isArray(piece) ? passage(texts[text], piece, evidence) : element("p", "path", piece));
  fill(context, pieces.length ? pieces.map(shown) : [element("p", "note", "No context.")]);
  card.append(context);
  return card;
}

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
  const cards = element("div", "cards");
  const order = [...rows.keys()].sort((a, b) => (b === chosen) - (a === chosen));
  fill(cards, order.map((number) => conditionCard(question, number, excerpts[place], rows[number])));
  body.append(cards);
  for (const context of cards.querySelectorAll(".context")) {
    context.scrollTop = (context.querySelector("mark")?.offsetTop ?? 0) - 60;
  }
}

// The chosen condition, if any, is ringed among the marks and comes first among the contexts.
function listItem(question, chosen) {
  const badges = question.outcomes.map((outcome, number) => badge(outcome, conditions[number]));
  badges[chosen]?.classList.add("chosen");
  const source = element("small", "", question.doc, question.detailed ? "" : " · contexts left out");
  const asked = element("span", "asked", element("bdi", "", question.text), source);
  const summary = element("summary", "", asked, element("span", "badges", ...badges));
  const item = element("details", "question", summary);
  item.addEventListener("toggle", () => explain(question, item, chosen), { once: true });
  return item;
}

// Offers "Any" and the [label, value] choices, and gives a function that returns the chosen value.
function choice(id, choices) {
  const select = byId(id);
  offer(select, ["Any", ...choices.map(([label]) => label)]);
  select.parentElement.hidden = !choices.length;
  return () => choices[select.selectedIndex - 1]?.[1];
}

function showQuestions() {
  const distinct = (of) => [...new Set(questions.flatMap(of))].filter((value) => typeof value === "string").sort();
  const tagChoices = (tag) => distinct((q) => q.tags[tag]).map((value) => [`${tag}: ${value}`, [tag, value]]);
  const occurring = Object.entries(OUTCOMES).filter(([name]) => questions.some((q) => q.outcomes.includes(name)));
  const chosen = [
    choice("tag", tagNames.flatMap(tagChoices)),
    choice("document", distinct((question) => question.doc).map((doc) => [doc, doc])),
    choice("condition", conditions.map((name, number) => [name, [number]])),
    choice("outcome", occurring.map(([name, [, wording]]) => [wording, name])),
    choice("cause", Object.entries(causes).map(([cause, wording]) => [wording, cause])),
  ];
  let matching, first;

  function turnTo(start) {
    first = start;
    const shown = matching.slice(first, first + PAGE);
    const [from, to, total] = [first + 1, first + shown.length, matching.length].map((n) => n.toLocaleString("en"));
    fill(byId("list"), shown.map((question) => listItem(question, byId("condition").selectedIndex - 1)));
    byId("count").textContent = shown.length ? `${from} to ${to} of ${total}` : "No question matches.";
    byId("previous").disabled = first === 0;
    byId("next").disabled = first + PAGE >= matching.length;
  }

  function filter() {
    const [tag, doc, numbers = [...conditions.keys()], outcome, cause] = chosen.map((value) => value());
    const [words, disagree] = [folded(byId("search").value).split(/\s+/), byId("disagree").checked];
    matching = questions.filter(
      ({ doc: own, tags, outcomes, blames, searched, disputed }) =>
        (!tag || tags[tag[0]] === tag[1]) &&
        (doc === undefined || own === doc) &&
        (!disagree || disputed) &&
        numbers.some((n) => (!outcome || outcomes[n] === outcome) && (!cause || blames[n] === cause)) &&
        words.every((word) => searched.includes(word)),
    );
    turnTo(0);
  }

  const key = occurring.map(([, [sign, wording]]) => `${sign} ${wording}`).join(", ");
  byId("key").textContent = `MetricTable (${key}) follow the conditions' order: ${conditions.join(", ")}.`;
  byId("filters").oninput = filter;
  byId("previous").onclick = () => turnTo(first - PAGE);
  byId("next").onclick = () => turnTo(first + PAGE);
  filter();
}

showQuestions();
