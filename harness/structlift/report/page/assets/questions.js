// The list of questions. Only one page of it is in the document, and a question's contexts only once it is opened.

const PAGE = 25;
const MOST_NAMED = 3;
const SELECTS = ["condition", "against", "tag", "need", "document", "cause"];
const contenders = conditions.filter(({ contends }) => contends);
const folded = (text) => text.normalize("NFKC").toLowerCase();
const questions = embedded("index").map(([id, doc, text, answers, tags, need, results, places, detailed], place) => {
  const searched = folded([id, doc, text, ...answers, ...Object.values(tags)].join("\n"));
  return { id, doc, text, answers, tags, need, results, places, detailed, place, searched };
});

const ending = (question, among, outcome) => among.filter((one) => resultOf(question, one).outcome === outcome);

// Names the few conditions that stand out, and counts the rest.
function tally(question) {
  return Object.entries(OUTCOMES).flatMap(([outcome, [sign, wording]]) => {
    const names = ending(question, contenders, outcome).map(({ name }) => name);
    const standOut = names.length <= MOST_NAMED && 2 * names.length <= contenders.length;
    const where = standOut ? names.join(", ") : `${names.length} of ${contenders.length} conditions`;
    return names.length ? [element("span", `mark ${outcome}`, `${sign} ${wording} with ${where}`)] : [];
  });
}

function listItem(question, chosen) {
  const marks = chosen.length ? chosen.map((one) => mark(resultOf(question, one), one.name)) : tally(question);
  const source = element("small", "", [question.doc, !question.detailed && "contexts left out"].filter(Boolean).join(" · "));
  const asked = element("span", "asked", element("bdi", "", question.text), source);
  const item = element("details", "question", element("summary", "", asked, element("span", "marks", ...marks)));
  item.dataset.id = question.id;
  item.explain = () => item.querySelector(".body") ?? explain(question, item, chosen);
  item.ontoggle = () => {
    item.explain();
    scrollToEvidence(item);
    if (!item.isConnected || item.open === view.all("open").includes(question.id)) return;
    const open = Array.from(byId("list").querySelectorAll(".question[open]"), ({ dataset }) => dataset.id);
    view.set({ open }, "questions", true);
  };
  return item;
}

// The ways to divide the questions, as [value, label, questions]. The first is what a reader most likely came for.
function groupsOf(matching, chosen) {
  const among = chosen.length ? chosen : contenders;
  const some = (outcome) => matching.filter((question) => ending(question, among, outcome).length);
  const all = ["all", "All", matching];
  const unmeasured = ["failed", "unscored"].map((outcome) => [outcome, capitalised(OUTCOMES[outcome][1]), some(outcome)]);
  const rest = unmeasured.filter(([value, , found]) => found.length || value === view.get("show"));
  if (chosen.length === 2) return [...pairGroups(matching, chosen), ...rest, all];
  if (chosen.length) {
    return [["wrong", capitalised(WRONG), some("wrong")], ["right", capitalised(RIGHT), some("right")], ...rest, all];
  }
  const disputed = some("wrong").filter((question) => ending(question, among, "right").length);
  return [all, ["differ", "Conditions disagree", disputed], ["wrong", `${capitalised(WRONG)} with any`, some("wrong")], ...rest];
}

function pairGroups(matching, [one, other]) {
  const lead = (question) => resultOf(question, one).percent - resultOf(question, other).percent;
  const measured = matching.filter((question) => [one, other].every((c) => resultOf(question, c).percent !== null));
  const differing = measured.filter(lead).sort((a, b) => Math.abs(lead(b)) - Math.abs(lead(a)));
  const both = (outcome) => measured.filter((question) => !lead(question) && resultOf(question, one).outcome === outcome);
  return [
    ["differ", "They differ", differing],
    ["ahead", `Better with ${one.name}`, differing.filter((question) => lead(question) > 0)],
    ["behind", `Better with ${other.name}`, differing.filter((question) => lead(question) < 0)],
    ["right", `Both ${RIGHT}`, both("right")],
    ["wrong", `Both ${WRONG}`, both("wrong")],
  ];
}

function filtered(among) {
  const [tag, need, doc, cause] = ["tag", "need", "document", "cause"].map((id) => byId(id).value);
  const words = folded(view.get("search")).split(/\s+/);
  return questions.filter(
    (question) =>
      (!tag || tagsOf(question).includes(tag)) &&
      (!need || question.need === need) &&
      (!doc || question.doc === doc) &&
      (!cause || among.some((condition) => resultOf(question, condition).blame === cause)) &&
      words.every((word) => question.searched.includes(word)),
  );
}

const tagsOf = ({ tags }) => tagNames.filter((tag) => Object.hasOwn(tags, tag)).map((tag) => `${tag}: ${tags[tag]}`);

function difference(chosen) {
  if (chosen.length < 2) return "Choose two conditions to see the questions on which they differ, side by side.";
  const known = differences.find((pair) => chosen.every(({ name }) => pair.slice(0, 2).includes(name)));
  return known?.[2] ?? "The study did not test this pair, so these counts have no interval and may be chance.";
}

function drawQuestions() {
  for (const id of SELECTS) {
    byId(id).value = view.get(id);
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  byId("search").value = view.get("search");
  const names = new Set([byId("condition").value, byId("against").value]);
  const chosen = [...names].flatMap((wanted) => conditions.filter(({ name }) => name === wanted));
  byId("difference").textContent = difference(chosen);
  const groups = groupsOf(filtered(chosen.length ? chosen : contenders), chosen);
  const matching = offerGroups(byId("groups"), groups, view.get("show"), (show) => change({ show }));

  const pages = Math.ceil(matching.length / PAGE);
  const page = Math.max(Math.min(parseInt(view.get("page")) || 1, pages), 1);
  const first = (page - 1) * PAGE;
  const shown = matching.slice(first, first + PAGE);
  const [from, to, total] = [first + 1, first + shown.length, matching.length].map(grouped);
  fill(byId("list"), shown.map((question) => listItem(question, chosen)));
  openQuestions();
  byId("count").textContent = shown.length ? `${from} to ${to} of ${total}` : "No question matches.";
  // A disabled button would lose the keyboard's focus.
  for (const [id, wanted] of [["previous", page - 1], ["next", page + 1]]) {
    const exists = wanted >= 1 && wanted <= pages;
    byId(id).ariaDisabled = !exists;
    byId(id).onclick = () => exists && change({ page: wanted });
  }
}

function openQuestions() {
  for (const item of byId("list").children) {
    item.open = view.all("open").includes(item.dataset.id);
    item.toggleAttribute("data-linked", item.open);
    if (item.open) item.explain();
  }
}

const change = (changes, minor) => view.set({ page: "", open: "", ...changes }, "questions", minor);

function offerFilters() {
  const distinct = (of) => [...new Set(questions.flatMap(of))].filter(Boolean).sort().map((value) => [value, value]);
  const choices = {
    tag: distinct(tagsOf),
    need: Object.entries(needs),
    document: distinct(({ doc }) => doc),
    cause: Object.entries(causes),
  };
  for (const [id, offered] of Object.entries(choices)) {
    offer(byId(id), [["", "Any"], ...offered]);
    byId(id).parentElement.hidden = !offered.length;
    byId(id).onchange = () => change({ [id]: byId(id).value });
  }
  for (const [id, none] of [["condition", "All"], ["against", "Nothing"]]) {
    offer(byId(id), [["", none]]);
    for (const [label, members] of Map.groupBy(conditions, ({ group }) => group)) {
      const group = byId(id).appendChild(Object.assign(element("optgroup", ""), { label }));
      offer(group, members.map(({ name }) => [name, name]));
    }
    byId(id).onchange = () => change({ [id]: byId(id).value, show: "" });
  }
  // A whole search is one step for Back.
  byId("search").oninput = () => change({ search: byId("search").value }, view.get("search") !== "");
}

offerFilters();
view.watch(drawQuestions, [...SELECTS, "search", "show", "page"]);
view.watch(openQuestions, ["open"]);
