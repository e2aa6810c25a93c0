"""Who the owner is, what they can ask for, and what they are told."""
