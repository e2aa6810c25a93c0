# Generated from shared/runtime/hermes/__init__.py by `nox -s vendor`. Do not edit.
"""The host: its profile, who is speaking, who the owner is, and hooks that never raise."""
