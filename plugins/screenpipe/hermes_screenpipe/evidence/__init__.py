"""What Screenpipe sent back: which of it may be shown, and which of it answers the question."""
