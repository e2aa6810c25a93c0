from .commands import USAGE, present

__all__ = ["USAGE", "present"]
