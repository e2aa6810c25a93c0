from .evidence.pool import Evidence, Likeness

__all__ = ["Evidence", "Likeness"]
