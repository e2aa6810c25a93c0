"""One act of recall, from the question to the excerpts that a turn or a tool is given."""

from .._shared.former import moved

LONGEST_HISTORY_HOURS = 24 * 366
__getattr__ = moved(__name__, "TURN_SECONDS", "Recall")
