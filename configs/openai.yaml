# The sample study, answered by OpenAI. There is no server to start; set the key:
#   export OPENAI_API_KEY=...
# For a reasoning model, set `temperature: null` and a `max_tokens` of several thousand.
documents: ../structures/documents
questions: ../qa_sets/sample.jsonl
structures:
  reference: {path: ../structures/reference}
  rules: {recover: rules}
reference: reference
answerer:
  endpoint: https://api.openai.com/v1
  model: gpt-4.1-mini
  concurrency: 16
  # US dollars per million tokens, for --dry-run. Check them against OpenAI's current prices.
  prompt_price: 0.40
  completion_price: 1.60
