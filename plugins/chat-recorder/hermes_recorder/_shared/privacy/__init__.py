# Generated from shared/runtime/privacy/__init__.py by `nox -s vendor`. Do not edit.
"""The guard, redaction, and the markers by which the plugins keep each other's words out."""
