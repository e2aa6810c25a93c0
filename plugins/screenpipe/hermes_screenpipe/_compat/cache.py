from .server.cache import MOST_ENTRIES, Cache

__all__ = ["MOST_ENTRIES", "Cache"]
