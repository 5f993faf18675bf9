# Questions that a table in a trial report answers. They have no evidence, so the answer is looked for in the context.
# STRUCTLIFT_DATA is the folder of research corpora (docs/results.md).
documents: $STRUCTLIFT_DATA/trial-tables/xml_files
questions: $STRUCTLIFT_DATA/trial-tables/questions.jsonl
structures:
  publisher: {path: $STRUCTLIFT_DATA/trial-tables/xml_files, labelled_by: author}
reference: publisher
budget: 512
