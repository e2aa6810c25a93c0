"""Finding the memories that bear on a message."""
