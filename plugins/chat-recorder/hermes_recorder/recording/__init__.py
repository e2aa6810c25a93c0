"""The way from a message to the disk."""
