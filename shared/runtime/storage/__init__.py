"""Private files, locks and databases."""
