# The sample study, answered by Ollama. Start the server, then fetch the model in another terminal:
#   OLLAMA_CONTEXT_LENGTH=8192 OLLAMA_NUM_PARALLEL=2 ollama serve
#   ollama pull llama3.2
# Ollama may shorten a prompt that is longer than its context length, which no request here can raise.
documents: ../structures/documents
questions: ../qa_sets/sample.jsonl
structures:
  reference: {path: ../structures/reference}
  rules: {recover: rules}
reference: reference
answerer:
  endpoint: http://127.0.0.1:11434/v1
  model: llama3.2
  concurrency: 2   # as OLLAMA_NUM_PARALLEL: further requests would spend their timeout in the queue
  timeout: 300
