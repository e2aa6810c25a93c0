"""Finding messages in the vault."""
