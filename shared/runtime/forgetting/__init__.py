"""One ``/forget`` for every plugin that keeps words, for Hermes's history, and for what the model is sent."""
