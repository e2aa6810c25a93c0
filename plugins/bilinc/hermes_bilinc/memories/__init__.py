"""What a memory is, whose it is, and what can be done to it. There is no I/O here."""
