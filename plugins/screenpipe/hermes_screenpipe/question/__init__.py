"""What a message asks: whether to look at all, its words, and the time that it names."""
