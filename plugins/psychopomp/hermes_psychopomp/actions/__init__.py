"""What the owner can ask for, whichever way it comes."""
