"""Where Hermes meets the plugin: who may ask, with which settings, and what is remembered between turns.

Every ``hermes`` command runs ``register()``, and every turn the hook, so the rest is imported when needed.
"""

import logging
import threading
from collections import deque
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._shared import host
from ._shared.failures import Outage, describe
from ._shared.settings import SettingsError, load_settings, settings_key
from ._shared.words import words_of
from .cache import Cache
from .sessions import Sessions

if TYPE_CHECKING:
    from .intent import Intent
    from .recall import Recall
    from .settings import Settings

PLUGIN_ID = "screenpipe"
_WHERE = settings_key(PLUGIN_ID)
_LOGGER = logging.getLogger(__name__)


class Plugin:
    def __init__(self) -> None:
        self.cache = Cache(PLUGIN_ID)
        self._sessions = Sessions()
        self._questions: deque[str] = deque(maxlen=8)
        self._turnstile = threading.Lock()
        self._outage = Outage(_LOGGER, "Recall")

    def before_turn(
        self, user_message: object = "", session_id: str = "", platform: str = "", **_: Any
    ) -> dict[str, str] | None:
        from .intent import own_words, recall_intent

        message = own_words(words_of(user_message))
        if not (intent := recall_intent(message)):
            return None
        try:
            context = self._context_for(message, intent, session_id, platform)
        except SettingsError as error:
            self._outage.began(str(error))
            return None
        if not context:
            return None
        self._sessions.note_injection(session_id)
        return {"context": context}

    def use_tool(self, name: str, arguments: Mapping[str, Any], session_id: str = "", **_: Any) -> str:
        import json

        return json.dumps(self._answer(name, arguments, session_id), ensure_ascii=False)

    def command(self, words: str) -> str:
        from .command import USAGE, present

        if not words.strip():
            return USAGE
        return present(self._answer("screenpipe_search", {"query": words}, ""))

    def _context_for(self, message: str, intent: "Intent", session_id: str, platform: str) -> str | None:
        from ._shared.caller import current_caller
        from ._shared.owners import refusal
        from .injection import injection
        from .intent import word_count

        settings = _settings()
        if refusal(current_caller(platform), settings.owners, _WHERE):
            return None
        self._questions.append(message)
        is_cooling = self._sessions.seconds_since_injection(session_id) < settings.cooldown_seconds
        if not settings.enabled or is_cooling or word_count(message) < settings.min_query_words:
            return None
        recall = self._recall(settings)
        if not (findings := recall.for_turn(message, intent)):
            return None
        if findings.fault and not findings.excerpts:
            self._outage.began(str(findings.fault))
        else:
            self._outage.ended()
        return injection(findings.excerpts, settings.injection_char_budget, recall.clock)

    def _answer(self, name: str, arguments: Mapping[str, Any], session_id: str) -> dict[str, Any]:
        from . import tools
        from .faults import Fault

        try:
            settings = _settings()
            if refused := _tool_refusal(settings):
                return {"error": refused, "kind": "refused"}
            recall = self._recall(settings)
            if name == "screenpipe_status":
                return tools.status(recall, self._sessions.injections(session_id))
            return (tools.search if name == "screenpipe_search" else tools.around)(recall, arguments)
        except Fault as fault:
            return {"error": str(fault), "kind": fault.kind}
        except SettingsError as error:
            return {"error": str(error), "kind": "bad_setting"}
        except Exception as error:  # Hermes would log its message, which can quote captured text.
            _LOGGER.error("%s failed: %s", name, describe(error))
            return {"error": "The screenpipe plugin failed. Hermes's log says where.", "kind": "internal"}

    def _recall(self, settings: "Settings") -> "Recall":
        from datetime import UTC, datetime

        from .client import Server
        from .recall import Recall
        from .settings import address
        from .times import Clock

        try:
            url = address(host.secret("SCREENPIPE_API_URL") or settings.api_url)
        except ValueError as accepts:
            raise SettingsError(f"SCREENPIPE_API_URL must be {accepts}.") from None
        server = Server(url, host.secret("SCREENPIPE_API_KEY") or host.secret("SCREENPIPE_LOCAL_API_KEY"))
        clock = Clock(datetime.now(UTC), host.timezone())
        return Recall(settings, server, clock, self._turnstile, self.cache, tuple(self._questions))


def _settings() -> "Settings":
    from .settings import Settings

    return load_settings(Settings, PLUGIN_ID)


def _tool_refusal(settings: "Settings") -> str | None:
    from ._shared.caller import current_caller
    from ._shared.owners import refusal

    caller = current_caller()
    if caller.origin != "cron":
        return refusal(caller, settings.owners, _WHERE)
    if settings.allow_cron:
        return None
    return f"Scheduled jobs may not read captures. To allow it, set `{_WHERE}.allow_cron` to true."
