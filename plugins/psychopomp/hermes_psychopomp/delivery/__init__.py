"""Counting the time in a gateway, and sending what the watch has queued."""
