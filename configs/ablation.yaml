# Every ablation and control on the bundled sample:
#   structlift ablate configs/ablation.yaml
documents: ../structures/documents
questions: ../qa_sets/sample.jsonl
structures:
  reference: {path: ../structures/reference}
  rules: {recover: rules}
reference: reference
conditions: [toc+relations:reference, toc+relations:rules, shuffled:reference, gold-evidence, closed-book]
budget: 512
answerer: none # About 1,800 prompts with an answerer; see --dry-run.

ablation:
  damage: {rates: [0.25, 0.5, 1.0]} # Every kind, unless `kinds` lists some.
  repair: [rules]
  sweep:
    budget: [256, 1024]
    passage_size: [64, 256]
    # ranker: [dense, hybrid]                                  # needs `embedder`
    # answerer: [{endpoint: "http://localhost:8000/v1", model: another-model}]
