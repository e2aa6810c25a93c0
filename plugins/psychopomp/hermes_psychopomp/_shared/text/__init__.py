# Generated from shared/runtime/text/__init__.py by `nox -s vendor`. Do not edit.
"""Text as people write it: its folding, its languages and its dates."""
