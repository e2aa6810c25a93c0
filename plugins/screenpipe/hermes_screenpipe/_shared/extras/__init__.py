# Generated from shared/runtime/extras/__init__.py by `nox -s vendor`. Do not edit.
"""Optional libraries that Hermes lacks, installed when they are first wanted, after asking."""
