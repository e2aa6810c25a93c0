# Generated from shared/runtime/doctor/__init__.py by `nox -s vendor`. Do not edit.
"""A doctor's checks and their report."""
