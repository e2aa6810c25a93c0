"""The passage played for the owner, on a copy of their watch."""
