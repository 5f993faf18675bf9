# The sample study, answered by vLLM. Start the server with:
#   vllm serve Qwen/Qwen3-8B --host 127.0.0.1 --port 8000 --max-model-len 8192 --reasoning-parser qwen3
documents: ../structures/documents
questions: ../qa_sets/sample.jsonl
structures:
  reference: {path: ../structures/reference}
  rules: {recover: rules}
reference: reference
answerer:
  endpoint: http://127.0.0.1:8000/v1   # or a list of replicas
  model: Qwen/Qwen3-8B
  concurrency: 64
  extra_body: {chat_template_kwargs: {enable_thinking: false}}
