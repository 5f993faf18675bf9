"""A team's own chunker, retriever and reranker, run as a condition of a study."""
