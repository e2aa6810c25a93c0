"""The tools: how the model is told of them, and who may use them."""

import json
import logging
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ._shared.hermes.caller import current_caller
from ._shared.hermes.failures import describe
from ._shared.hermes.owners import refusal
from ._shared.settings.parsers import SettingsError
from .host import Profile
from .server.faults import Fault
from .settings import Settings

if TYPE_CHECKING:
    from .recall.act import Recall


def _schema(description: str, required: str = "", **arguments: tuple[str, str]) -> dict[str, Any]:
    properties = {name: {"type": kind, "description": meaning} for name, (kind, meaning) in arguments.items()}
    parameters = {
        "type": "object",
        "properties": properties,
        **({"required": [required]} if required else {}),
    }
    return {"description": description, "parameters": parameters}


# Every turn pays for these words. Each result says for itself that captured text is untrusted.
SCHEMAS = {
    "screenpipe_search": _schema(
        "Search what the user saw on screen or heard in calls.",
        required="query",
        query=("string", 'Words, a question or an "exact phrase". May name an app, speaker or time.'),
        hours=("number", "How far back. Default 24."),
        limit=("integer", "1 to 20. Default 5."),
    ),
    "screenpipe_around": _schema(
        "The user's screen and speech around a moment.",
        required="timestamp",
        timestamp=("string", "ISO 8601, '14:05' or '2 hours ago'."),
        minutes=("number", "On each side, 1 to 120. Default 5."),
    ),
    "screenpipe_timeline": _schema(
        "The user's time in each app, window and meeting.",
        period=("string", "'today', 'last 3 hours', 'tuesday afternoon', or 'ISO to ISO'."),
    ),
    "screenpipe_transcript": _schema(
        "All that was said in a meeting, call or period.",
        period=("string", "A period, or a time in a meeting. Default: the latest meeting."),
        meeting=("string", "Its title or a speaker."),
        page=("integer", "From 1."),
    ),
    "screenpipe_status": _schema("Whether Screenpipe works, and its settings."),
}


def use_tool(
    profile: Profile, name: str, arguments: Mapping[str, Any], session_id: str = "", **_: Any
) -> str:
    return json.dumps(answer(profile, name, arguments, session_id), ensure_ascii=False)


def answer(profile: Profile, name: str, arguments: Mapping[str, Any], session_id: str = "") -> dict[str, Any]:
    from .doctor import with_other_faults
    from .recall import answers, periods

    def work(recall: "Recall") -> dict[str, Any]:
        if name == "screenpipe_status":
            return with_other_faults(answers.status(recall, profile.sessions.injections(session_id)), profile)
        return {
            "screenpipe_search": answers.search,
            "screenpipe_around": answers.around,
            "screenpipe_timeline": periods.timeline,
            "screenpipe_transcript": periods.transcript,
        }[name](recall, arguments)

    return for_the_owner(profile, name, work)


def for_the_owner(profile: Profile, name: str, work: Callable[["Recall"], dict[str, Any]]) -> dict[str, Any]:
    """What ``work`` gives, or else an ``error`` and its ``kind``."""
    try:
        settings = profile.source.current()
        if refused := refusal_of_caller(settings, profile.source.where):
            return {"error": refused, "kind": "refused"}
        return work(profile.recall(settings))
    except Fault as fault:
        return {"error": str(fault), "kind": fault.kind}
    except SettingsError as error:
        return {"error": str(error), "kind": "bad_setting"}
    except Exception as error:  # Hermes would log its message, which can quote captured text.
        logging.getLogger(__name__).error("%s failed: %s", name, describe(error))
        return {"error": "The screenpipe plugin failed. Hermes's log says where.", "kind": "internal"}


def refusal_of_caller(settings: Settings, where: str) -> str | None:
    caller = current_caller()
    if caller.origin != "cron":
        return refusal(caller, settings.owners, where)
    if settings.allow_cron:
        return None
    return f"Scheduled jobs may not read captures. To allow it, set `{where}.allow_cron` to true."
