"""Who is who in the vault."""
