from .question.languages import DAYS_AGO, LANGUAGES, Language, language_recalling

__all__ = ["DAYS_AGO", "LANGUAGES", "Language", "language_recalling"]
