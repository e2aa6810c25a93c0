"""Where a profile keeps its memories: on this machine or in Bilinc, and the moves between them."""
