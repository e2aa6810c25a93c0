from collections.abc import Callable, Iterable

from .recall.block import BUDGET as BUDGET
from .recall.block import HEADING as HEADING
from .recall.block import Found as Found
from .recall.block import fitting
from .recall.block import render as render
from .relevance import matcher
from .server.spaces import CAPTURED, MIRRORED


def choose(found: Iterable[Found], query: str, limit: int, is_fit: Callable[[Found], bool]) -> list[Found]:
    is_related = matcher(query)

    def subject(item: Found) -> str:
        return f"{'' if item.name.startswith((CAPTURED, MIRRORED)) else item.name} {item.memory.text}"

    return fitting(found, limit, lambda item: is_related(subject(item)) and is_fit(item))
