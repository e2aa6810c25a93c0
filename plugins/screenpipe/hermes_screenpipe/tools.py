"""What the tools do, and who may use them."""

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
