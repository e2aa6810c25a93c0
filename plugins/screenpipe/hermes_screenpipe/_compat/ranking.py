from .evidence.ranking import Hit, Reading, judge, timing, value_of

__all__ = ["Hit", "Reading", "judge", "timing", "value_of"]
