"""The memory provider. Hermes makes one for each conversation."""

import json
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any

from agent.memory_provider import MemoryProvider

from . import hooks, host
from ._shared.hermes.caller import Caller, job_of, maker_of
from ._shared.hermes.failures import never_raises
from ._shared.hermes.host import (
    hermes_home,
    is_isolated,
    require_host,
    secret,
    timezone,
    typed_part,
)
from ._shared.hermes.owners import named_owners
from ._shared.settings.parsers import SettingsError
from .cli import set_up
from .memories.records import Json
from .recall.block import render
from .server.account import HOSTED_URL, KEY_VARIABLE
from .settings import PLUGIN_ID, current_account, current_settings
from .stores.base import Store
from .tools import Tools, failure
from .turns.access import Access
from .turns.conversation import Conversation
from .turns.schemas import SYSTEM_PROMPT, tool_schemas
from .turns.speech import OPENING, answered, concerns_last_words, handles_last_words, is_unattended, said
from .turns.turn import Turn

_PATIENCE_AT_EXIT = 3.0


@dataclass
class _Opening:
    """How a turn began. The rest is worked out when first needed, off the turn's own thread."""

    provider: "BilincProvider"
    caller: Caller
    message: str
    speaker: str = ""

    @cached_property
    def turn(self) -> Turn:
        return self.provider._turn_for(self.caller, self.message, self.speaker)


# Hermes finishes a turn in the background, in a copy of its context, perhaps after the next has begun.
_opening: ContextVar[_Opening] = ContextVar("bilinc_opening")


class BilincProvider(MemoryProvider):  # type: ignore[misc]
    def __init__(self) -> None:
        self._opened_by: Json = {}
        self._session_id = ""
        self._job: Json | None = None
        self._store: Store | None = None
        self._conversation: Conversation | None = None
        self._latest: _Opening | None = None
        self._access: dict[object, Access] = {}
        self._is_attended = False
        self._guarded_load = never_raises(host.load_once, "Loading bilinc's commands and guard")
        self._guarded_recall = never_raises(self._recall, "Recall from Bilinc")
        self._guarded_finish = never_raises(self._finish, "Saving to Bilinc")
        self._guarded_catch_up = never_raises(self._catch_up, "Bilinc's mirror")

    @cached_property
    def _home(self) -> Path:
        return hermes_home()

    @cached_property
    def _zone(self) -> tzinfo | None:
        return timezone()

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
            if host.choice_file(hermes_home()).is_hosted(has_key=bool(secret(KEY_VARIABLE))):
                current_account()
        except (SettingsError, RuntimeError, OSError) as error:
            return str(error)
        return ""

    def initialize(self, session_id: str, **opened_by: Any) -> None:
        self._session_id, self._opened_by = session_id, opened_by
        self._guarded_load(hooks.register)
        caller = host.speaker(opened_by, None, False)
        self._job = job_of(session_id) if caller.origin == "cron" else None
        self._store = host.active(self._home).store
        self._is_attended = caller.is_person
        self._guarded_catch_up(is_early=False)
        if caller.is_person or self._job:
            self._store.upkeep.hasten()
            self._store.upkeep.wake()

    def system_prompt_block(self) -> str:
        # Hermes asks for no recall for "hi" or "ok", and such a turn needs what is pinned too.
        pinned = never_raises(self._pinned, "Recall from Bilinc")() if self._store else ""
        return f"{SYSTEM_PROMPT}\n\n{pinned or ''}".rstrip()

    def get_tool_schemas(self) -> list[Json]:
        return tool_schemas()

    def on_turn_start(
        self,
        turn_number: int,
        message: str,
        author_id: object = None,
        author_is_bot: bool = False,
        **more: Any,
    ) -> None:
        self._latest = None  # If the speaker cannot be told, the last one's rights must not linger.
        self._guarded_load(hooks.register)  # Reloading plugins drops what was loaded here.
        caller = host.speaker(self._opened_by, author_id, author_is_bot)
        name = more.get("author_name") or self._opened_by.get("user_name") or ""
        self._latest = _Opening(self, caller, message, str(name))
        self._is_attended = self._latest.caller.is_person
        _opening.set(self._latest)

    def prefetch(self, query: str, *, session_id: str = "") -> str:
        return self._guarded_recall(query) or ""

    def handle_tool_call(self, tool_name: str, args: Json, **_: Any) -> str:
        try:
            turn = self._this_opening("").turn
            result = Tools(turn, self._zone, host.withhold).call(tool_name, args)
        except (SettingsError, OSError) as error:
            result = failure(str(error))
        return json.dumps(result, ensure_ascii=False)

    def on_memory_write(self, action: str, target: str, content: str, metadata: Json | None = None) -> None:
        if self._store and (before := (metadata or {}).get("previous_content")):
            self._store.mirror.report(target, before, content if action == "replace" else None)

    def sync_turn(
        self, user_content: str, assistant_content: str, *, messages: list[Json] | None = None, **_: Any
    ) -> None:
        self._guarded_finish(user_content, assistant_content, messages or [])

    def on_pre_compress(self, messages: list[Json]) -> str:
        # The summary may quote a letter, and will not show the tool call that handled it.
        if self._conversation and handles_last_words(messages):
            self._conversation.is_confidential = True
        return ""

    def on_session_switch(self, new_session_id: str, *, reset: bool = False, **_: Any) -> None:
        self._session_id = new_session_id
        if reset:
            self._conversation = None
        elif self._conversation:  # Compression, undo and resume change what the model holds.
            self._load(self._conversation)

    def shutdown(self) -> None:
        if self._store and self._is_attended:
            self._guarded_catch_up(is_early=False)
            self._store.settle(_PATIENCE_AT_EXIT)

    def get_config_schema(self) -> list[Json]:
        key = {
            "key": "api_key",
            "description": "Bilinc API key, if you use Bilinc",
            "env_var": KEY_VARIABLE,
            "url": HOSTED_URL,
        }
        return [key | {"secret": True, "required": False}]

    def post_setup(self, _home: str, config: Json) -> None:
        set_up(config)

    def get_status_config(self, config: object) -> Json:
        if problem := self.unavailable_reason():
            return {"problem": problem}
        settings = current_settings()
        shown = asdict(settings) | {
            "owners": ", ".join(settings.owners) or "plugins.owners, or the only person Hermes admits"
        }
        return shown | {"where the memories live": "run `hermes bilinc status`"}

    def _this_opening(self, message: str) -> _Opening:
        if (opening := _opening.get(None)) and opening.provider is self:
            return opening
        return self._latest or _Opening(self, host.speaker(self._opened_by, None, False), message)

    def _turn_for(self, caller: Caller, message: str, speaker: str) -> Turn:
        active = host.active(self._home)
        self._store, self._conversation = active.store, self._conversation or self._load(Conversation())
        access = self._access_of(caller, active)
        if is_unattended(message):
            access = replace(access, may_write=False)
        words = said(typed_part(message))
        return Turn(
            active.store, active.settings, access, self._conversation, self._session_id, speaker, words
        )

    def _access_of(self, caller: Caller, active: host.Active) -> Access:
        """A cron job reads the space of the chat in which it was made."""
        # Reading Hermes's allow-lists is slow, so their verdict on a speaker lasts for the conversation.
        key = (
            caller,
            active.settings,
            active.store.profile,
            active.choice.household_groups,
            tuple(named_owners(active.settings.owners)),
        )
        if not (access := self._access.get(key)):
            access = Access(
                host.space_for(maker_of(self._job) if self._job else caller, active), caller.is_person
            )
            self._access = {key: access}
        return access

    def _load(self, conversation: Conversation) -> Conversation:
        read = never_raises(host.stored_conversation, "Reading this conversation's past for Bilinc")
        conversation.load(*(read(self._session_id) or ("", [])))
        return conversation

    def _recall(self, message: str) -> str:
        opening = self._this_opening(message)
        turn = opening.turn
        # So that an entry edited by hand is not recalled as it was.
        self._guarded_catch_up(is_early=True)
        words = said(str(self._job.get("prompt") or "") if self._job else message)
        may_leave = not (concerns_last_words(words) or concerns_last_words(opening.message[:OPENING]))
        with turn.store.table.database.keeping(), turn.store.table.index.keeping():
            block = turn.recall(words, self._zone, host.is_blocked, may_leave=may_leave)
        return f"{turn.notice(self._zone)}\n{block}".strip()

    def _pinned(self) -> str:
        caller = host.speaker(self._opened_by, None, False)
        active = host.active(self._home)
        turn = Turn(active.store, active.settings, self._access_of(caller, active), Conversation(), "")
        if turn.access.space:
            active.store.prepare()
        return render(turn.pinned(host.is_blocked), self._zone)

    def _finish(self, user_content: str, assistant_content: str, messages: list[Json]) -> None:
        # By now a message with an image has had other plugins' context added to it, so take it as it came.
        opening = self._this_opening(user_content)
        turn, words = opening.turn, opening.turn.message
        reply = answered(assistant_content, opening.message)
        turn.conversation.record(words, reply, messages)
        try:
            turn.capture(words, reply)
        finally:
            if opening.caller.is_person:
                self._guarded_catch_up(is_early=False)
            if turn.access.space:
                turn.store.upkeep.wake()

    def _catch_up(self, *, is_early: bool) -> None:
        if self._store and self._is_attended:
            (self._store.follow_files if is_early else self._store.catch_up)(self._session_id)
