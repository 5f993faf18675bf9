format: 1
documents: documents
questions: questions.jsonl
structures:
  verified: {path: verified}
  parser: documents
reference: verified
conditions: [toc:verified]
