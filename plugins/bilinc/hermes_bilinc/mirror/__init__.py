"""Bilinc's copy of Hermes's built-in memory."""
