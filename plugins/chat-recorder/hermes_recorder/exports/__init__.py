"""The vault as a static site, which opens from disk with no server and no network."""
