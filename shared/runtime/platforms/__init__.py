"""Hermes's chat platforms: one interface in ``base``, one ``registry``, and a module for each in ``known``."""
