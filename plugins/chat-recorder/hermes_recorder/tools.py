"""The agent's tools: searching the vault, reading a period, and seeing who is in it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from ._shared.hermes.caller import acting_for, current_caller
from ._shared.hermes.failures import describe
from ._shared.hermes.host import PluginContext
from ._shared.settings.parsers import SettingsError, whole_number

if TYPE_CHECKING:
    from .search.catalog import Catalog
    from .search.directory import View
    from .search.filters import Filters
    from .settings import Archive

Arguments = Mapping[str, Any]

_NAME = {"type": "string", "description": "Name or id"}
_WHO = {"chat": _NAME, "person": {"type": "string", "description": "Sender's name or id; me is the owner"}}
_DATE = {"type": "string", "description": "2026-03-14, 2026-03, this week, last month; included"}
_WHEN = {"since": _DATE, "until": _DATE}
_NAMES = {"type": "array", "items": {"type": "string"}}
# Hermes lists a deferred tool by the first sentence of its description.
_TOOLS = {
    "search": (
        "Search the owner's recorded and imported chats. To erase words, the owner sends /forget WORDS.",
        {
            "query": {"type": "string", "description": 'Keywords, a "quoted phrase" or a question'},
            **_WHO,
            **_WHEN,
            "sort": {"type": "string", "enum": ["best", "newest", "oldest"]},
            "limit": {"type": "integer", "description": "1 to 20; 10 by default"},
            "around": {
                "type": "string",
                "description": "A hit's ref, to read the messages around it instead",
            },
        },
    ),
    "read": (
        "Read all of a period's chat messages, to summarise them.",
        {**_WHO, **_WHEN, "offset": {"type": "integer", "description": "From the last result's next"}},
    ),
    "chats": (
        "List recorded chats and people, or link a person's accounts.",
        {
            **_WHO,
            "link": {**_NAMES, "description": "Accounts or names that the owner says are one person"},
            "unlink": {"type": "string", "description": "An account"},
        },
    ),
}
_MOST_HITS = 20


def register(ctx: PluginContext, toolset: str, open_archive: Callable[[], "Archive"]) -> None:
    for verb, (description, properties) in _TOOLS.items():
        name, parameters = f"{toolset}_{verb}", {"type": "object", "properties": properties}
        schema = {"name": name, "description": description, "parameters": parameters}
        ctx.register_tool(name, toolset, schema, partial(_use, verb, open_archive))


def _use(
    verb: str, open_archive: Callable[[], "Archive"], arguments: Arguments, session_id: str = "", **_: Any
) -> str:
    from .people.linking import Unclear
    from .search.filters import Filters, SearchError

    try:
        archive = open_archive()
        if reason := archive.refusal(acting_for(session_id or "")):
            raise SearchError(reason)
        chat, person, since, until = (_text(arguments, name) for name in (*_WHO, *_WHEN))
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
