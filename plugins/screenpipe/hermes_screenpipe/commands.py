"""``/recall``: a search, a timeline or a clip, for a person to read."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import tools
from ._shared.hermes.caller import current_caller
from .host import Profile

if TYPE_CHECKING:
    from .recall.act import Recall

USAGE = """Usage:
/recall connection error yesterday: search for words, a question or an exact string
/recall timeline today: where the time went, also for "last 3 hours" or "tuesday afternoon"
/recall clip 14:00 to 14:10: have Screenpipe export that stretch as a video"""
_AGREEMENT = ("yes", "confirm")
_SECONDS_FOR_A_TIMELINE = 20
# A captured [text](address) would otherwise be drawn as a link that hides where it leads.
_MARKDOWN_LINK = re.compile(r"(?<=\])(?=\()")


def recall(profile: Profile, words: str) -> str:
    if not words.strip():
        return USAGE
    verb, *rest = words.split()
    if action := {"timeline": _timeline, "clip": _clip}.get(verb.lower()):
        answer = _as_message(profile, lambda recall: action(profile, recall, " ".join(rest)))
        if answer.get("kind") != "bad_period" or not rest:
            return present(answer)
        # "timeline for the kitchen" may be words to search for.
        found = tools.answer(profile, "screenpipe_search", {"query": words})
        return present(found if found.get("results") else answer)
    return present(tools.answer(profile, "screenpipe_search", {"query": words}))


def present(answer: Mapping[str, Any]) -> str:
    parts = [*map(_entry, answer.get("results", ())), answer.get("error") or answer.get("message")]
    return _MARKDOWN_LINK.sub(" ", "\n\n".join(filter(None, parts)))


def _as_message(profile: Profile, work: Callable[["Recall"], str]) -> dict[str, Any]:
    return tools.for_the_owner(profile, "/recall", lambda recall: {"message": work(recall)})


def _timeline(_: Profile, recall: "Recall", period: str) -> str:
    from .activity.bars import bars
    from .recall.periods import timeline_of

    heading, chart = bars(timeline_of(recall, period, _SECONDS_FOR_A_TIMELINE))
    return f"{heading}\n```\n{chart}\n```" if chart else heading


def _clip(profile: Profile, recall: "Recall", words: str) -> str:
    from .recall import clips

    person = current_caller().identity
    if words.lower() not in _AGREEMENT:
        profile.clip_offers.take(person)
        offer = clips.offer(recall, words)
        profile.clip_offers.put(person, offer)
        return f"{offer.words}\nTo agree, send `/recall clip yes` within five minutes."
    if agreed := profile.clip_offers.take(person):
        return clips.export(recall, agreed)
    return "No clip is waiting for your answer. Name a stretch first, as in `/recall clip 14:00 to 14:10`."


def _entry(result: Mapping[str, str]) -> str:
    heading = [result.get(name) for name in ("when", "device", "app_name", "window_name", "speaker")]
    lines = [" · ".join(dict.fromkeys(filter(None, heading))), _as_code(result["text"]), result.get("link")]
    return "\n".join(filter(None, lines))


def _as_code(text: str) -> str:
    """Chat apps would take the underscores and asterisks out of anything else."""
    return "`" + text.replace("`", "'") + "`"
