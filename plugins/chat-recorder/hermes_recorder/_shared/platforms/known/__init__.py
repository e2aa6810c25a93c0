# Generated from shared/runtime/platforms/known/__init__.py by `nox -s vendor`. Do not edit.
"""A module for each platform, holding a ``Platform`` of the same name. Client libraries load on first use."""
