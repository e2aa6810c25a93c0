"""Bringing the local copy up to date, with Bilinc's free list call.

One request shows whether anything has changed, and a second fetches the changes. Bilinc does not list what
was forgotten, so that is found by counting: a period whose count is off is halved until it fits a page.
"""

import math
import time
from collections.abc import Iterable
from itertools import pairwise

from ..memories.errors import Refused
from ..memories.records import Batch, Json, iso
from .client import PAGE, Api
from .local_copy import LocalCopy

_SECONDS_BETWEEN_FULL_LISTS = 86_400


class _Unfiltered(Exception):
    """The server ignores the period, or gives no count."""


def refresh(copy: LocalCopy, api: Api, *, in_full: bool = False) -> None:
    began = time.time()
    is_recent = 0 <= began - (copy.note("listed_in_full") or 0) < _SECONDS_BETWEEN_FULL_LISTS
    try:
        state = _catch_up(copy, api) if is_recent and not in_full else _list_all(copy, api)
    except (_Unfiltered, Refused):
        state = _list_all(copy, api)
    for key in copy.sent():
        if memory := api.find(key):
            copy.store([memory])
        else:
            copy.drop([key])
    copy.set_notes(state=state, refreshed=began)


def _list_all(copy: LocalCopy, api: Api) -> str | None:
    began, unseen, states, newest = time.time(), set(copy.listed(-math.inf, math.inf)), [], 0.0
    for page in api.pages({}):
        unseen -= copy.store(page.memories)
        states.append(page.state)
        newest = max([newest, *_times(page)])
    copy.drop(unseen)
    copy.set_notes(listed_in_full=began, newest=min(newest, began))
    return states[0]


def _catch_up(copy: LocalCopy, api: Api) -> str | None:
    began, whole = time.time(), next(api.pages({}, 1))
    if whole.state is None or whole.state != copy.note("state"):
        newest = copy.note("newest") or 0.0
        for page in api.pages(_period(newest, math.inf)):
            copy.store(page.memories)
            newest = max([newest, *_times(page)])
        copy.set_notes(newest=min(newest, began))
    if whole.total != copy.count_listed():
        _reconcile(copy, api, -math.inf, math.inf)
    return whole.state


def _reconcile(copy: LocalCopy, api: Api, after: float, before: float) -> None:
    known = copy.listed(after, before)
    if (middle := _middle(known.values()) if len(known) > PAGE else None) is not None:
        for start, end in ((after, middle), (middle, before)):
            page = next(api.pages(_period(start, end), 1))
            if page.total is None or not all(start <= moment <= end for moment in _times(page)):
                raise _Unfiltered
            if page.total != len(copy.listed(start, end)):
                _reconcile(copy, api, start, end)
        return
    unseen = set(known)
    for page in api.pages(_period(after, before)):
        unseen -= copy.store(page.memories)
    copy.drop(unseen)


def _middle(times: Iterable[float]) -> float | None:
    """A moment near the median that is none of the times, so that a period's ends are never in doubt."""
    ordered = sorted(set(times))
    gaps = [(one + other) / 2 for one, other in pairwise(ordered) if other - one > 0.000_004]
    return round(gaps[len(gaps) // 2], 6) if gaps else None


def _times(page: Batch) -> list[float]:
    return [memory.updated.timestamp() for memory in page.memories if memory.updated]


def _period(after: float, before: float) -> Json:
    return {
        name: iso(moment)
        for name, moment in (("updatedAfter", after), ("updatedBefore", before))
        if math.isfinite(moment)
    }
