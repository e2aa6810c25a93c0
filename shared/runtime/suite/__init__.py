"""What a plugin's ``register()`` works with. Every ``hermes`` command imports it, so it imports little."""
