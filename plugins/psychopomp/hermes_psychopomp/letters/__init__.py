"""Sealed letters: their envelopes, their keys, and what the owner does with them."""
