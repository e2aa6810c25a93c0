"""``/recall``: the search tool's answer, for a person to read."""

import re
from collections.abc import Mapping
from typing import Any

from . import tools
from .host import Profile

USAGE = (
    "Usage: /recall <words, a question or an exact string>\n"
    "For example: /recall connection error yesterday afternoon"
)
# A captured [text](address) would otherwise be drawn as a link that hides where it leads.
_MARKDOWN_LINK = re.compile(r"(?<=\])(?=\()")


def recall(profile: Profile, words: str) -> str:
    return present(tools.answer(profile, "screenpipe_search", {"query": words})) if words.strip() else USAGE


def present(answer: Mapping[str, Any]) -> str:
    if "error" in answer:
        return str(answer["error"])
    return "\n\n".join(filter(None, [*map(_entry, answer["results"]), answer.get("message")]))


def _entry(result: Mapping[str, str]) -> str:
    heading = [result["when"], result["app_name"], result.get("window_name"), result.get("speaker")]
    lines = [" · ".join(dict.fromkeys(filter(None, heading))), _as_code(result["text"]), result.get("link")]
    return _MARKDOWN_LINK.sub(" ", "\n".join(filter(None, lines)))


def _as_code(text: str) -> str:
    """Chat apps would take the underscores and asterisks out of anything else."""
    return "`" + text.replace("`", "'") + "`"
