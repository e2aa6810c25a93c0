"""Bilinc itself: its API, the writes on their way to it, and the copy of what it holds."""
