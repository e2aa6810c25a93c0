from .evidence.excerpts import excerpt_of

__all__ = ["excerpt_of"]
