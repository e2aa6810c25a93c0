from .recall.retrieval import MOST_REQUESTS, Findings, Search, search_range

__all__ = ["MOST_REQUESTS", "Findings", "Search", "search_range"]
