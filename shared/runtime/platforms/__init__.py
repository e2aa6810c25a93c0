"""Hermes's live chat adapters."""
