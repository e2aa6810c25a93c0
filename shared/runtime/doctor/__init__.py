"""A doctor's checks and their report."""
