from .evidence.echo import Echo

__all__ = ["Echo"]
