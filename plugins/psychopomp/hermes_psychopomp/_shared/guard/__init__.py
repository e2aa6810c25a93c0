# Generated from shared/runtime/guard/__init__.py by `nox -s vendor`. Do not edit.
"""One guard for a shared Hermes: it keeps other people's agents away from the owner's data."""
