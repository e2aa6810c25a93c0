from .recall.answers import TOOL_SECONDS, around, search, status

__all__ = ["TOOL_SECONDS", "around", "search", "status"]
