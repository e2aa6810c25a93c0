from .question.times import HOUR, Clock, Period, find_period, read_moment

__all__ = ["HOUR", "Clock", "Period", "find_period", "read_moment"]
