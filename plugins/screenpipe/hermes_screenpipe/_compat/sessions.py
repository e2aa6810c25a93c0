from .recall.sessions import Sessions

__all__ = ["Sessions"]
