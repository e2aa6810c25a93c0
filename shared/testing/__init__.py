"""A real Hermes to test in, and stand-ins for what lies outside it. It never ships."""
