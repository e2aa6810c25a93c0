from .recall.act import TURN_SECONDS, Recall

__all__ = ["TURN_SECONDS", "Recall"]
