# Seven long documents of OHR-Bench: their PDFs' bookmarks against three parsers and the rules.
# STRUCTLIFT_DATA is the folder of research corpora (docs/results.md).
documents: $STRUCTLIFT_DATA/ohr-bench/gt
questions: $STRUCTLIFT_DATA/ohr-bench/qas-bookmarked.json
structures:
  bookmarks: {path: $STRUCTLIFT_DATA/ohr-bench/bookmarks, labelled_by: author}
  pymupdf4llm: $STRUCTLIFT_DATA/ohr-bench/pymupdf4llm
  opendataloader: $STRUCTLIFT_DATA/ohr-bench/opendataloader
  mineru: $STRUCTLIFT_DATA/ohr-bench/MinerU
  rules: {recover: rules}
reference: bookmarks
contents:
  mineru: $STRUCTLIFT_DATA/ohr-bench/MinerU
budget: 512

# Read by `structlift ablate` only.
ablation:
  repair: [pymupdf4llm, opendataloader, mineru]
