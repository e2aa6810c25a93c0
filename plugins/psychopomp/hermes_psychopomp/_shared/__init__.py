# Generated from shared/runtime/__init__.py by `nox -s vendor`. Do not edit.
"""Code that two or more plugins ship. Each plugin carries a generated copy of what it imports."""
