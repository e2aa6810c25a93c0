# Generated from shared/runtime/suite/__init__.py by `nox -s vendor`. Do not edit.
"""What a plugin's ``register()`` works with. Every ``hermes`` command imports it, so it imports little."""
