# Generated from shared/runtime/settings/__init__.py by `nox -s vendor`. Do not edit.
"""Settings: how they are read, and where their values come from."""
