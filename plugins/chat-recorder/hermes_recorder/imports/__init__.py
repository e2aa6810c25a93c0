"""Bringing past conversations into the vault: Hermes's own history, and Telegram's and WhatsApp's exports."""
