# FinanceBench's filings, as PDFs: what the rules' outline and links add.
# STRUCTLIFT_DATA is the folder of research corpora (docs/results.md).
documents: $STRUCTLIFT_DATA/financebench/pdfs
questions: $STRUCTLIFT_DATA/financebench/data/financebench_open_source.jsonl
structures:
  rules: {recover: rules}
conditions: [plain, toc:rules, relations:rules, toc+relations:rules]
budget: 1024
