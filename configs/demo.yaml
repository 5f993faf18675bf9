# The bundled sample: three fictional documents, with model-labelled structures and questions.
documents: ../structures/documents
questions: ../qa_sets/sample.jsonl
structures:
  reference: {path: ../structures/reference}
  rules: {recover: rules}
reference: reference
conditions: [defaults, plain]
budget: 512 # The embedded model slows sharply on longer prompts.
