from .question.text import UNSPACED, WORD, flatten

__all__ = ["UNSPACED", "WORD", "flatten"]
