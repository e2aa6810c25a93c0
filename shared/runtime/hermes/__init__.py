"""The host: its profile, who is speaking, who the owner is, and hooks that never raise."""
