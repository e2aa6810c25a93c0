from .question.reading import Credits, Kind, Question, Term, read_question

__all__ = ["Credits", "Kind", "Question", "Term", "read_question"]
