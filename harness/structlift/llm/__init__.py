"""Models: an OpenAI-compatible endpoint, the embedded model, and the reply cache."""
