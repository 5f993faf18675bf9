# Trial reports: the publisher's JATS structure against the rules' recovery.
# STRUCTLIFT_DATA is the folder of research corpora (docs/results.md).
documents: $STRUCTLIFT_DATA/evidence-inference/xml_files
questions: $STRUCTLIFT_DATA/evidence-inference/prompts_merged.csv
structures:
  publisher: {path: $STRUCTLIFT_DATA/evidence-inference/xml_files, labelled_by: author}
  rules: {recover: rules}
reference: publisher
budget: 512
skip_unusable_questions: true
