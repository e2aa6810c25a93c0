"""Settings: how they are read, and where their values come from."""
