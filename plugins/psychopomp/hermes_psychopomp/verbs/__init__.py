"""The verbs of /psychopomp and of the shell: reading what was typed, and printing the answer."""
