from .recall.injection import injection

__all__ = ["injection"]
