from .question.intent import (
    ADVICE,
    REMEMBERING,
    REPORTS,
    WH,
    WITNESSED,
    Intent,
    own_words,
    recall_intent,
    word_count,
)

__all__ = [
    "ADVICE",
    "REMEMBERING",
    "REPORTS",
    "WH",
    "WITNESSED",
    "Intent",
    "own_words",
    "recall_intent",
    "word_count",
]
