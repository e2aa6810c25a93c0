# Generated from shared/runtime/search/__init__.py by `nox -s vendor`. Do not edit.
"""The index, its ranking and the sentence model."""
