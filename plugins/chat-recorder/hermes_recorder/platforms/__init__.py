"""What the recorder makes of Hermes's live adapters. A platform's module reads its messages."""
