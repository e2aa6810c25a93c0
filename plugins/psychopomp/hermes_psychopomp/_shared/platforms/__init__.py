# Generated from shared/runtime/platforms/__init__.py by `nox -s vendor`. Do not edit.
"""Hermes's chat platforms: an interface in ``base``, a ``registry``, and a module for each in ``known``."""
