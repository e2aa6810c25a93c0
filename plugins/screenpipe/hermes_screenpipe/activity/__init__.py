"""Where the time went: apps, spells, meetings and gaps, and the ways of showing them."""
