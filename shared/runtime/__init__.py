"""Code that two or more plugins ship. Each plugin carries a generated copy of what it imports."""
