# Generated from shared/runtime/forgetting/__init__.py by `nox -s vendor`. Do not edit.
"""One ``/forget`` for every plugin that keeps words, for Hermes's history, and for what the model is sent."""
