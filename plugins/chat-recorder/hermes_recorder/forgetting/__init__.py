"""Taking words, a person, a chat or an early time out of the vault for good."""
