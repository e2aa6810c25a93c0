from .tools import SCHEMAS

__all__ = ["SCHEMAS"]
