"""Hermes's chat platforms: an interface in ``base``, a ``registry``, and a module for each in ``known``."""
