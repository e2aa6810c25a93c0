"""Finding the memories that bear on a message."""

from .._shared.former import moved

__getattr__ = moved(__name__, "BUDGET", "HEADING", "Found", "choose", "render")
