"""Bilinc's copy of Hermes's built-in memory."""

from .._shared.former import moved

__getattr__ = moved(__name__, "Copy", "Mirror")
