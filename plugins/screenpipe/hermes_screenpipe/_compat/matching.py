from .evidence.matching import SAME_WORD, Matcher, as_stored

__all__ = ["SAME_WORD", "Matcher", "as_stored"]
