// The questions tab.

import { ask, doubt, edit } from "./dialogs.js";
import { chip, element, notify, shortened, whileBusy } from "./dom.js";
import { byKey } from "./items.js";

const LOOKS = { open: "", accepted: "good", rejected: "bad" };

function change(session, key, fields) {
  const questions = byKey(session.draft.questions);
  session.editQuestions([...questions.set(key, { ...questions.get(key), ...fields }).values()]);
}

function doubtsOf({ evidence, page }) {
  if (!evidence.length) return page ? [] : ["It has no evidence, so a run cannot measure retrieval on it."];
  const fault = ({ line }) => (line === null ? "Not in the text, so a run cannot place it" : "Only partly in the text");
  return evidence.filter(({ exact }) => !exact).map((found) => `${fault(found)}: “${shortened(found.text, 120)}”`);
}

/** Whether it was accepted. Only the server can tell where a new quotation is, so that is waited for. */
async function accept(session, key) {
  const find = () => byKey(session.draft.questions).get(key);
  const isUnplaced = find().evidence.some(({ exact }) => exact === undefined);
  if (isUnplaced && !(await whileBusy(() => session.sync.settled()))) return false;
  if (!(find()?.question && find().answers.length)) {
    return notify("A question needs its text and an answer before it can be accepted.");
  }
  const doubts = doubtsOf(find()).map(doubt);
  if (doubts.length && (await ask("Accept this question?", doubts, { no: "Go back", yes: "Accept anyway" })) !== "yes") return false;
  change(session, key, { status: "accepted" });
  return true;
}

/** The same key again takes a decision back. */
const decide = (status) => async ({ session, row, move }) => {
  if (!row) return;
  if (row.item.status === status) return change(session, row.key, { status: "open" });
  if (status === "rejected") change(session, row.key, { status });
  if (status === "rejected" || (await accept(session, row.key))) move(1);
};

const placed = (texts, known) => texts.map((text) => known.find((each) => each.text === text) ?? { text, at: null, line: null });

/** A rejected question stays rejected. */
function revise({ session, row }, fields) {
  if (row.item.status === "accepted") notify("An edited question needs accepting again.");
  change(session, row.key, { ...fields, status: row.item.status === "rejected" ? "rejected" : "open" });
}

async function retype(context) {
  if (!context.row) return;
  const { question, answers, evidence } = context.row.item;
  const form = { Question: question, Answers: answers, Evidence: evidence.map(({ text }) => text) };
  const values = await edit("Edit the question", form, ["Question"]);
  if (values) revise(context, { question: values[0], answers: values[1], evidence: placed(values[2], evidence) });
}

function pickedQuotation(reader) {
  const { text, at, line } = reader.picked() ?? {};
  return text?.trim() ? [{ text: text.trim(), at, line }] : [];
}

function quote(context) {
  const { evidence } = context.row?.item ?? {};
  const added = pickedQuotation(context.reader).filter(({ text }) => evidence?.every((known) => known.text !== text));
  if (added.length) revise(context, { evidence: [...evidence, ...added] });
}

async function write({ session, reader, select }) {
  const evidence = pickedQuotation(reader);
  const form = { Question: "", Answers: [], Evidence: evidence.map(({ text }) => text) };
  const values = await edit("Write a question", form, ["Question", "Answers"]);
  if (!values) return;
  const id = `written-${crypto.randomUUID().slice(0, 8)}`;
  const item = { id, status: "open", question: values[0], answers: values[1], evidence: placed(values[2], evidence) };
  session.editQuestions([...session.draft.questions, item]);
  select(item);
  await accept(session, id);
}

function quotation({ text, exact, line }) {
  const fault = exact === false && (line === null ? chip("not in text", "bad") : chip("inexact", "note"));
  return element("blockquote", { dir: "auto" }, text, " ", fault);
}

const evidenceOf = ({ evidence }) =>
  element("div", {}, element("h3", {}, evidence.length ? "Evidence" : "No evidence"), evidence.map(quotation));

export const questions = {
  name: "questions",
  label: "Questions",
  empty: "No questions on this document. Select some evidence and press N, or run `structlift draft-questions`.",
  related: (row) => row.item.evidence,
  follows: () => false,
  marks: () => [],
  edit: retype,
  more: evidenceOf,
  detail: (session, { item }) => evidenceOf(item),
  rows: (session) =>
    [...byKey(session.draft.questions)].map(([key, item], index) => {
      const line = item.evidence.find((found) => found.line !== null)?.line ?? null;
      return { item, key, index, line, isDisputed: item.status === "open" };
    }),

  render(session, { item }) {
    const status = chip(item.status === "open" ? "to check" : item.status, LOOKS[item.status]);
    const isLost = item.evidence.some(({ exact, line }) => exact === false && line === null);
    const asked = element("span.asked", { dir: "auto" }, item.question);
    const head = element("div.head", {}, asked, isLost && chip("evidence not in text", "bad"), status);
    const answer = element("b.asked", { dir: "auto" }, item.answers.join("  or  ") || "(no answer)");
    const page = element("span.folio", {}, item.page ? `p. ${item.page}` : "");
    const foot = element("div.head", {}, answer, item.kind && element("span.quiet", {}, item.kind), page);
    return [element(`div.card.${item.status}`, {}, head, foot)];
  },

  keys: [
    { keys: ["a"], label: "accept", help: "Accept, as verified by people", deliberate: true, onRow: true, run: decide("accepted") },
    { keys: ["x", "Delete"], label: "reject", help: "Reject, so that no run asks it", deliberate: true, onRow: true, run: decide("rejected") },
    { keys: ["e", "Enter"], label: "edit", help: "Edit the question, answers and evidence", run: retype },
    { keys: ["q"], label: "quote", help: "Add the cursor's line, or the selected words, to the evidence", onRow: true, run: quote },
    { keys: ["n"], label: "new question", help: "Write a question with them as its evidence", deliberate: true, run: write },
  ],
};
