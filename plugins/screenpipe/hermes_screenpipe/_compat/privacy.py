from .evidence.privacy import BLOCK_END, BLOCK_START, Exclusions, label, one_line, redacted

__all__ = ["BLOCK_END", "BLOCK_START", "Exclusions", "label", "one_line", "redacted"]
