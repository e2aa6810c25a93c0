"""The index, its ranking and the sentence model."""
