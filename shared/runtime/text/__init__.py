"""Text as people write it: its folding, its languages and its dates."""
