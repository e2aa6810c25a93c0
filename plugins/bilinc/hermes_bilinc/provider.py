"""The memory provider. Hermes makes one for each conversation."""

import json
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from agent.memory_provider import MemoryProvider

from . import hermes
from ._shared.caller import Caller
from ._shared.failures import never_raises
from ._shared.host import is_isolated, require_host, timezone
from ._shared.settings import SettingsError
from .conversation import Conversation
from .onboarding import set_up
from .profile import Profile
from .records import Json
from .schemas import SYSTEM_PROMPT, tool_schemas
from .settings import HOSTED_URL, KEY_VARIABLE, PLUGIN_ID, current_account, current_settings
from .speech import OPENING, answered, concerns_last_words, said
from .tools import Tools, failure
from .turn import Turn

_PATIENCE_AT_EXIT = 3.0


@dataclass
class _Opening:
    """How a turn began. The rest is worked out when first needed, off the turn's own thread."""

    provider: "BilincProvider"
    caller: Caller
    message: str

    @cached_property
    def turn(self) -> Turn:
        return self.provider._turn_for(self.caller)


# Hermes finishes a turn in the background, in a copy of its context, perhaps after the next has begun.
_opening: ContextVar[_Opening] = ContextVar("bilinc_opening")


class BilincProvider(MemoryProvider):  # type: ignore[misc]
    def __init__(self) -> None:
        self._opened_by: Json = {}
        self._session_id = ""
        self._job: Json | None = None
        self._profile: Profile | None = None
        self._conversation: Conversation | None = None
        self._latest: _Opening | None = None
        self._is_attended = False
        self._guarded_recall = never_raises(self._recall, "Recall from Bilinc")
        self._guarded_finish = never_raises(self._finish, "Saving to Bilinc")
        self._guarded_catch_up = never_raises(self._catch_up, "Bilinc's mirror")

    @property
    def name(self) -> str:
        return PLUGIN_ID

    def is_available(self) -> bool:
        return not self.unavailable_reason()

    def unavailable_reason(self) -> str:
        if is_isolated():
            return (
                "Under `plugins.isolation: host` Hermes does not say who is speaking, so Bilinc cannot keep "
                "people's memories apart. Remove that setting to use it."
            )
        try:
            require_host(PLUGIN_ID)
            current_settings()
            current_account()
        except (SettingsError, RuntimeError) as error:
            return str(error)
        return ""

    def initialize(self, session_id: str, **opened_by: Any) -> None:
        self._session_id, self._opened_by = session_id, opened_by
        caller = hermes.speaker(opened_by, None, False)
        self._job = hermes.cron_job(session_id) if caller.origin == "cron" else None
        self._profile = hermes.active_profile(current_settings())
        self._is_attended = caller.is_person
        self._guarded_catch_up()

    def system_prompt_block(self) -> str:
        return SYSTEM_PROMPT

    def get_tool_schemas(self) -> list[Json]:
        return tool_schemas()

    def on_turn_start(
        self, turn_number: int, message: str, author_id: object = None, author_is_bot: bool = False, **_: Any
    ) -> None:
        self._latest = None  # If the speaker cannot be told, the last one's rights must not linger.
        self._latest = _Opening(self, hermes.speaker(self._opened_by, author_id, author_is_bot), message)
        self._is_attended = self._latest.caller.is_person
        _opening.set(self._latest)

    def prefetch(self, query: str, *, session_id: str = "") -> str:
        return self._guarded_recall(query) or ""

    def handle_tool_call(self, tool_name: str, args: Json, **_: Any) -> str:
        try:
            turn = self._this_opening("").turn
            tools = Tools(turn.profile, turn.access, turn.conversation, turn.session_id, timezone())
            result = tools.call(tool_name, args)
        except SettingsError as error:
            result = failure(str(error))
        return json.dumps(result, ensure_ascii=False)

    def on_memory_write(self, action: str, target: str, content: str, metadata: Json | None = None) -> None:
        if self._profile and (before := (metadata or {}).get("previous_content")):
            self._profile.mirror.report(target, before, content if action == "replace" else None)

    def sync_turn(
        self, user_content: str, assistant_content: str, *, messages: list[Json] | None = None, **_: Any
    ) -> None:
        self._guarded_finish(user_content, assistant_content, messages or [])

    def on_session_switch(self, new_session_id: str, *, reset: bool = False, **_: Any) -> None:
        # Compression and undo change what the model holds, but a summary may still quote a letter.
        before, self._session_id, self._conversation = self._conversation, new_session_id, None
        if before and not reset:
            self._conversation = self._resume()
            self._conversation.is_confidential |= before.is_confidential
            self._conversation.seen = before.seen

    def shutdown(self) -> None:
        if self._profile and self._is_attended:
            self._guarded_catch_up()
            self._profile.courier.settle(_PATIENCE_AT_EXIT)

    def get_config_schema(self) -> list[Json]:
        key = {"key": "api_key", "description": "Bilinc API key", "env_var": KEY_VARIABLE, "url": HOSTED_URL}
        return [key | {"secret": True, "required": True}]

    def post_setup(self, hermes_home: str, config: Json) -> None:
        set_up(config)

    def get_status_config(self, config: object) -> Json:
        if problem := self.unavailable_reason():
            return {"problem": problem}
        settings = current_settings()
        shown = asdict(settings) | {"owners": ", ".join(settings.owners) or "the only person Hermes admits"}
        return shown | {"credits and pending writes": "run `hermes bilinc status`"}

    def _this_opening(self, message: str) -> _Opening:
        if (opening := _opening.get(None)) and opening.provider is self:
            return opening
        return self._latest or _Opening(self, hermes.speaker(self._opened_by, None, False), message)

    def _turn_for(self, caller: Caller) -> Turn:
        settings = current_settings()
        self._profile = profile = hermes.active_profile(settings)
        self._conversation = self._conversation or self._resume()
        access = hermes.access_for(caller, self._job, profile, settings)
        return Turn(profile, settings, access, self._conversation, self._session_id)

    def _resume(self) -> Conversation:
        return Conversation.resumed(*hermes.stored_conversation(self._session_id))

    def _recall(self, message: str) -> str:
        opening = self._this_opening(message)
        turn = opening.turn
        self._guarded_catch_up()  # So that an entry edited by hand is not recalled as it was.
        words = said(str(self._job.get("prompt") or "") if self._job else message)
        if concerns_last_words(words) or concerns_last_words(opening.message[:OPENING]):
            return ""
        return turn.recall(words, timezone(), hermes.is_blocked)

    def _finish(self, user_content: str, assistant_content: str, messages: list[Json]) -> None:
        # By now a message with an image has had other plugins' context added to it, so take it as it came.
        opening = self._this_opening(user_content)
        turn, words, reply = (
            opening.turn,
            said(hermes.typed_part(opening.message)),
            answered(assistant_content),
        )
        turn.conversation.record(words, reply, messages)
        try:
            turn.capture(words, reply)
        finally:
            if opening.caller.is_person:
                turn.profile.catch_up(self._session_id)

    def _catch_up(self) -> None:
        if self._profile and self._is_attended:
            self._profile.catch_up(self._session_id)
