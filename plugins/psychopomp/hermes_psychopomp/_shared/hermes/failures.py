# Generated from shared/runtime/hermes/failures.py by `nox -s vendor`. Do not edit.
"""Failing without disturbing Hermes, flooding its log or quoting anyone's words there."""

import functools
import logging
import traceback
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Outage:
    """Logs once when something stops working and once when it works again."""

    def __init__(self, logger: logging.Logger, subject: str) -> None:
        self._logger = logger
        self._subject = subject
        self.reason: str | None = None

    def began(self, reason: str) -> None:
        if self.reason is None:
            self._logger.warning("%s is not working: %s", self._subject, reason)
        self.reason = reason

    def ended(self) -> None:
        if self.reason is not None:
            self._logger.info("%s is working again", self._subject)
        self.reason = None


def describe(error: BaseException) -> str:
    """An error for the log. Most messages are left out, because they can quote the data at fault."""
    from ..settings.parsers import SettingsError

    if isinstance(error, SettingsError | OSError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    return type(error).__name__ + (f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else "")


def never_raises(hook: Callable[P, T], subject: str) -> Callable[P, T | None]:
    """Make a hook return None where it would raise. Call it in ``register()``: each profile has its own."""
    outage = Outage(logging.getLogger(__name__), subject)

    @functools.wraps(hook)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T | None:
        try:
            result = hook(*args, **kwargs)
        except Exception as error:
            outage.began(describe(error))
            return None
        outage.ended()
        return result

    return guarded
