"""The kit: one file that holds the Book and the letters, and the cards that open it."""
