"""What Screenpipe sent back: which of it may be shown, and which of it answers the question."""

from .._shared.former import moved

__getattr__ = moved(__name__, "Likeness", "Evidence")
