"""One act of recall, from the question to the excerpts that a turn or a tool is given."""

LONGEST_HISTORY_HOURS = 24 * 366
