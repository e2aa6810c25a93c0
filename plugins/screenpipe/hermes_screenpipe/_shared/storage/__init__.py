# Generated from shared/runtime/storage/__init__.py by `nox -s vendor`. Do not edit.
"""Private files, locks and databases."""
