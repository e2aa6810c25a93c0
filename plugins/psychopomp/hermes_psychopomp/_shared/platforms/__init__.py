# Generated from shared/runtime/platforms/__init__.py by `nox -s vendor`. Do not edit.
"""Hermes's live chat adapters."""
