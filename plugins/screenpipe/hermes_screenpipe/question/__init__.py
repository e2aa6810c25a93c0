"""What a message asks: whether to look at all, its words, and the time that it names."""

from .._shared.former import moved

__getattr__ = moved(__name__, "Kind", "Term", "Credits", "Question", "read_question")
