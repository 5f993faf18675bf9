// The questions tab.

import { chip, edit, element, notify } from "./dom.js";

const LOOKS = { open: "", accepted: "good", rejected: "bad" };

/** The same key again takes a decision back. */
function decide({ session, row, move }, status) {
  if (!row) return;
  if (status === "accepted" && !(row.item.question && row.item.answers.length)) {
    return notify("A question needs its text and an answer before it can be accepted.");
  }
  const isNew = row.item.status !== status;
  session.editQuestion(row.index, { status: isNew ? status : "open" });
  if (isNew) move(1);
}

function setEvidence({ session, row }, texts, fields = {}) {
  const placed = (text) => row.item.evidence.find((known) => known.text === text) ?? { text, at: null, line: null };
  if (row.item.status === "accepted") notify("An edited question needs accepting again.");
  session.editQuestion(row.index, { ...fields, evidence: texts.map(placed), status: "open" });
}

async function retype(context) {
  if (!context.row) return;
  const { question, answers, evidence } = context.row.item;
  const quotations = evidence.map(({ text }) => text);
  const values = await edit("Edit the question", { Question: question, Answers: answers, Evidence: quotations });
  if (values && !values[0]) notify("A question cannot be blank. To drop it, reject it.");
  else if (values) setEvidence(context, values[2], { question: values[0], answers: values[1] });
}

function quote(context) {
  const text = context.reader.picked()?.text;
  if (context.row && text) setEvidence(context, [...new Set([...context.row.item.evidence.map((e) => e.text), text])]);
}

function quotation({ text, exact, line }) {
  const fault = exact === false && (line === null ? chip("not in text", "bad") : chip("inexact", "note"));
  return element("blockquote", { dir: "auto" }, text, " ", fault);
}

export const questions = {
  name: "questions",
  label: "Questions",
  empty: "No questions on this document. `structlift draft-questions` drafts some.",
  count: (session) => session.questions.length,
  related: (row) => row.item.evidence,
  marks: () => [],
  edit: retype,
  rows: (session) =>
    session.questions.map((item, index) => {
      const line = item.evidence.find((found) => found.line !== null)?.line ?? null;
      return { item, index, line, isDisputed: item.status === "open" };
    }),
  detail: (session, { item }) =>
    element("div", {}, element("h3", {}, item.evidence.length ? "Evidence" : "No evidence"), item.evidence.map(quotation)),

  render(session, { item }) {
    const status = chip(item.status === "open" ? "to check" : item.status, LOOKS[item.status]);
    const head = element("div.head", {}, element("span.asked", { dir: "auto" }, item.question), status);
    const answer = element("b.title", { dir: "auto" }, item.answers.join("  or  ") || "(no answer)");
    const page = element("span.folio", {}, item.page ? `p. ${item.page}` : "");
    const foot = element("div.head", {}, answer, item.kind && element("span.quiet", {}, item.kind), page);
    return [element(`div.card.${item.status}`, {}, head, foot)];
  },

  keys: [
    {
      keys: ["a"],
      label: "accept",
      help: "Accept, as verified by people",
      deliberate: true,
      run: (context) => decide(context, "accepted"),
    },
    {
      keys: ["x", "Delete"],
      label: "reject",
      help: "Reject, so that no run asks it",
      deliberate: true,
      run: (context) => decide(context, "rejected"),
    },
    { keys: ["e", "Enter"], label: "edit", help: "Edit the question, answers and evidence", run: retype },
    { keys: ["q"], label: "quote cursor line", help: "Add the cursor's line to the evidence", run: quote },
  ],
};
