"""The agent's tools: searching the vault, reading a period, and seeing who is in it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from ._shared.hermes.caller import acting_for, current_caller
from ._shared.hermes.failures import describe
from ._shared.settings.parsers import SettingsError, whole_number

if TYPE_CHECKING:
    from .search.catalog import Catalog
    from .search.directory import View
    from .search.filters import Filters
    from .settings import Archive

Arguments = Mapping[str, Any]

_MOST_HITS = 20


def use(
    open_archive: Callable[[], "Archive"], verb: str, arguments: Arguments, session_id: str = "", **_: Any
) -> str:
    from .people.linking import Unclear
    from .search.filters import Filters, SearchError

    try:
        archive = open_archive()
        if reason := archive.refusal(acting_for(session_id or "")):
            raise SearchError(reason)
        chat, person, since, until = (_text(arguments, name) for name in ("chat", "person", "since", "until"))
        filters = Filters.typed(chat, person, since, until, datetime.now(archive.catalog.zone))
        answer = {"search": _search, "read": _read, "chats": _chats}[verb](
            arguments, archive.catalog, filters, archive.view
        )
    except (SearchError, SettingsError, Unclear) as error:
        answer = {"error": str(error)}
    except Exception as error:
        answer = {"error": f"The vault cannot be searched: {describe(error)}"}
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":"))


def _search(arguments: Arguments, catalog: "Catalog", filters: "Filters", view: "View") -> dict[str, Any]:
    from .host import asking_message
    from .search import answers
    from .search.catalog import Results
    from .search.filters import asked

    query, sort = asked(_text(arguments, "query"), _text(arguments, "sort"))
    limit = min(_number(arguments, "limit", 1) or 10, _MOST_HITS)
    if around := _text(arguments, "around"):
        found = catalog.around(around.replace("\u2060", ""), max(limit // 2, 1))
        found = [message for message in found if not (view.excludes and view.excludes(message.chat))]
        return answers.search(Results(found, len(found), ["No message has that ref."] * (not found)), query)
    return answers.search(
        catalog.search(query, filters, limit, replace(view, asking=asking_message()), sort), query
    )


def _read(arguments: Arguments, catalog: "Catalog", filters: "Filters", view: "View") -> dict[str, Any]:
    from .search import answers

    return answers.read(catalog, filters, view, _number(arguments, "offset", 0))


def _chats(arguments: Arguments, catalog: "Catalog", filters: "Filters", view: "View") -> dict[str, Any]:
    from .people import linking
    from .search import answers

    names, apart = arguments.get("link"), _text(arguments, "unlink")
    if not (names or apart):
        return answers.overview(catalog, filters, view)
    if not current_caller().is_person:
        return {"error": "Only the owner, in person, can say who is who."}
    people = catalog.directory(view).people
    if apart:
        return {"done": linking.unlink(catalog.data, people, apart)}
    listed = names if isinstance(names, list) else str(names).split(",")
    return {"done": linking.link(catalog.data, people, [str(name).strip() for name in listed])}


def _text(arguments: Arguments, name: str) -> str:
    return str(arguments.get(name) or "").strip()


def _number(arguments: Arguments, name: str, least: int) -> int:
    try:
        return whole_number(least, 10**9)(arguments[name]) if arguments.get(name) else 0
    except ValueError as accepted:
        raise SettingsError(f"{name} must be {accepted}.") from None
