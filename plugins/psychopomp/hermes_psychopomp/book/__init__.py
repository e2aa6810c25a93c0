"""The Book as one file, and the search of its pages."""
