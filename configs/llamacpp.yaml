# The sample study, answered by llama.cpp. Start the server with:
#   llama-server -hf ggml-org/gemma-3-1b-it-GGUF --alias gemma-3-1b --host 127.0.0.1 --port 8080 -c 16384 -np 4
# The four slots (-np) share the context (-c). For a model file of your own, use -m FILE in place of -hf.
documents: ../structures/documents
questions: ../qa_sets/sample.jsonl
structures:
  reference: {path: ../structures/reference}
  rules: {recover: rules}
reference: reference
answerer:
  endpoint: http://127.0.0.1:8080/v1
  model: gemma-3-1b   # as --alias
  concurrency: 4      # as -np
  timeout: 300
