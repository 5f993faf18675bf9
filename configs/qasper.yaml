# QASPER papers: one file holds their text, sections and questions.
# STRUCTLIFT_DATA is the folder of research corpora (docs/results.md).
documents: $STRUCTLIFT_DATA/qasper/qasper-test-v0.3.json
questions: $STRUCTLIFT_DATA/qasper/qasper-test-v0.3.json
structures:
  authors: {path: $STRUCTLIFT_DATA/qasper/qasper-test-v0.3.json, labelled_by: author}
reference: authors
budget: 512
conditions: [toc:authors, shuffled:authors]

# Read by `structlift ablate` only.
ablation:
  damage:
    kinds: [flatten, drop-headings, invent-headings, reparent, garble, noise]
