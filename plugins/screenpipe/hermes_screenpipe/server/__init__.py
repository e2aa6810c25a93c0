"""Screenpipe's API, what it returns, how it fails, and a short-lived cache of what was found."""
