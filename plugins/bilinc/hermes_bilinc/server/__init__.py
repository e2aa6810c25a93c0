"""Bilinc itself: its API, whose each key is, and the writes on their way to it."""
