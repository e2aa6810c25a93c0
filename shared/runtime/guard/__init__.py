"""One guard for a shared Hermes: it keeps other people's agents away from the owner's data."""
