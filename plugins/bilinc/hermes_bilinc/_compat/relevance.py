from collections.abc import Callable

from ._shared import terms
from .recall.query import LONGEST_QUERY as LONGEST_QUERY
from .recall.query import keywords as keywords
from .recall.query import query_for as query_for


def matcher(query: str) -> Callable[[str], bool]:
    wanted = set(terms.keywords(query))
    return lambda text: not wanted.isdisjoint(terms.terms(text))
