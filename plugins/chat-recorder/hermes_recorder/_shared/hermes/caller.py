# Generated from shared/runtime/hermes/caller.py by `nox -s vendor`. Do not edit.
"""Who is speaking, and who can read the reply."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from .host import is_isolated, stored_sessions

Origin = Literal["chat", "local", "cron", "automation", "unknown"]

# An allow-list: a source that is not named here is nobody.
LOCAL_SOURCES = frozenset({"", "cli", "local", "tui", "desktop", "gui", "acp", "oneshot"})
AUTOMATED = frozenset(
    {"kanban", "tool", "subagent", "webhook", "msgraph_webhook", "api_server", "homeassistant", "a2a"}
)
EVERY_PLATFORM = "gateway"
"""It stands for the platform in an account that Hermes admits on all of them."""
_PHONE = re.compile(r"\+?\(?(\d[\d\s().-]{4,24}\d)")
_PLATFORMS_WITH_PLUS = frozenset({"signal", "sms", "bluebubbles", "photon"})


def identity(platform: str, user_id: object) -> str:
    """``platform:user id``, spelled one way however the platform or a person wrote it."""
    platform, user = platform.strip().lower(), str(user_id).strip()
    if platform.startswith("whatsapp"):
        user = re.sub(r":\d+(?=@)", "", user.lower()).removesuffix("@s.whatsapp.net").removesuffix("@c.us")
        if user.endswith("@lid"):
            user = min(_linked_ids(user) - {user.removesuffix("@lid")}, default=user)
        user = _digits(user) or user
    elif platform in _PLATFORMS_WITH_PLUS and (digits := _digits(user)):
        user = f"+{digits}"
    # Two Matrix accounts can differ by case alone.
    return f"{platform}:{user if platform == 'matrix' else user.lower()}"


def spellings(person: str) -> frozenset[str]:
    """An identity, and each other one that settings or stored data may hold for the same person."""
    platform, _, user = person.partition(":")
    linked = _linked_ids(user) if platform.startswith("whatsapp") else ()
    return frozenset({person, *(f"{platform}:{name}{kind}" for name in linked for kind in ("", "@lid"))})


def _digits(phone: str) -> str:
    return re.sub(r"\D", "", phone) if _PHONE.fullmatch(phone) else ""


def _linked_ids(user: str) -> set[str]:
    """The bare phone number and linked id that WhatsApp has paired with ``user``, its own included."""
    with suppress(ImportError):
        from gateway.whatsapp_identity import expand_whatsapp_aliases

        return set(expand_whatsapp_aliases(user))
    return set()


@dataclass(frozen=True)
class Caller:
    origin: Origin
    """``automation`` is a subagent, kanban worker, webhook, API client or bot."""
    platform: str = ""
    user_id: str = ""
    chat_id: str = ""
    chat_type: str = ""
    delivers_to: "tuple[Caller, ...] | None" = field(default=None, kw_only=True)
    """For a scheduled job: the chats that read its reply, each with its person if it is private."""

    @cached_property
    def identity(self) -> str:
        return identity(self.platform, self.user_id)

    @property
    def is_person(self) -> bool:
        return self.origin in ("chat", "local")

    @property
    def readers(self) -> "tuple[Caller, ...]":
        return (self,) if self.delivers_to is None else self.delivers_to

    @property
    def is_private(self) -> bool:
        """Whether the caller alone reads the reply."""
        if self.delivers_to is not None:
            return all(chat.is_private and chat.identity == self.identity for chat in self.delivers_to)
        if self.origin != "chat":
            return self.origin == "local"
        # Slack calls a group of direct messages "dm" too.
        return self.chat_type == "dm" and (self.platform != "slack" or self.chat_id.startswith("D"))


def is_same_person(caller: Caller, account: str) -> bool:
    platform, _, user = account.partition(":")
    here = identity(caller.platform, user) if platform == EVERY_PLATFORM else account
    return here in spellings(caller.identity)


def current_caller(hook_platform: str = "") -> Caller:
    """The caller of this turn, tool, command or process. Pass a hook's ``platform`` where there is one.

    A turn that Hermes starts itself in a person's chat (a delegation's result, a loop) carries that
    person's variables. It has the same readers, but is no proof that they are there.
    """
    if is_isolated():
        return Caller("unknown")
    from agent.delegation_context import is_delegated_child_process_context

    return _from_variables(hook_platform, is_delegated=is_delegated_child_process_context())


def acting_for(session_id: str = "") -> Caller:
    """Whose work this is: the caller, or else the person who started this subagent or made this cron job."""
    if is_isolated():
        return Caller("unknown")
    caller = _from_variables("", is_delegated=False)
    return opener_of(session_id) if caller.origin == "cron" else caller


def opener_of(session_id: str) -> Caller:
    """Who began a session, or the one that it descends from, as Hermes's history has it."""
    session: dict[str, Any] = {}
    with stored_sessions() as sessions:
        while sessions and (session := sessions.get_session(session_id) or {}).get("parent_session_id"):
            session_id = session["parent_session_id"]
    if session_id.startswith("cron_"):
        return maker_of(job) if (job := job_of(session_id)) else Caller("cron")
    if session and session["source"] in LOCAL_SOURCES:
        return Caller("local")
    # Several people may share a group's session.
    opener = _person_of(session)
    return opener if opener.is_private else Caller("unknown", opener.platform)


def job_of(session_id: str) -> dict[str, Any] | None:
    """The job that runs as the session ``cron_<id>_<date>_<time>``."""
    from cron.jobs import get_job

    job: dict[str, Any] | None = get_job(session_id.removeprefix("cron_").rsplit("_", 2)[0])
    return job


def maker_of(job: dict[str, Any]) -> Caller:
    """The person who made a cron job, in the chat where they made it, with the chats that it writes to."""
    from cron.scheduler_delivery import _resolve_delivery_targets

    if not isinstance(origin := job.get("origin") or {}, dict):
        return Caller("unknown")
    platform, user, chat = (str(origin.get(name) or "") for name in ("platform", "user_id", "chat_id"))
    targets = (*_resolve_delivery_targets(job), *_resolve_delivery_targets(job, for_failure=True))
    known = known_chats()
    if platform in LOCAL_SOURCES:
        maker = Caller("local")
    else:
        kind = _chat_among(known, platform, chat, user).chat_type
        maker = Caller("chat" if user else "unknown", platform, user, chat, kind)
    places = dict.fromkeys((target["platform"].lower(), str(target["chat_id"])) for target in targets)
    readers = (maker if place == (platform, chat) else _chat_among(known, *place) for place in places)
    # The result of a job that delivers nowhere is read where the job was made.
    return replace(maker, delivers_to=tuple(readers) or (maker,) * (maker.origin != "local"))


def known_chats() -> list[Caller]:
    """Each chat in which Hermes has talked, with someone who spoke there. The latest comes first."""
    with stored_sessions() as sessions:
        return list(map(_person_of, sessions.list_gateway_sessions(active_only=False) if sessions else ()))


def _person_of(session: dict[str, Any]) -> Caller:
    fields = [str(session.get(name) or "") for name in ("source", "user_id", "chat_id", "chat_type")]
    origin: Origin = "automation" if fields[0] in AUTOMATED else "chat" if fields[1] else "unknown"
    return Caller(origin, *fields)


def _chat_among(known: list[Caller], platform: str, chat_id: str, speaker: str = "") -> Caller:
    """A job does not record a chat's kind. A private one that Hermes has not seen has its person's id."""
    found = (
        chat for chat in known if (chat.platform, chat.chat_id) == (platform, chat_id) and chat.chat_type
    )
    kind = "dm" if speaker in ("", chat_id) else "group"
    return next(found, Caller("chat", platform, speaker or chat_id, chat_id, kind))


def caller_of(source: Any) -> Caller:
    """The sender of a gateway event, from ``event.source``. The loop has no caller variables."""
    platform = str(getattr(source.platform, "value", source.platform))
    user_id = str(source.user_id or "")
    automated = platform in AUTOMATED or getattr(source, "is_bot", False) is True
    origin: Origin = "automation" if automated else "chat" if user_id else "unknown"
    return Caller(origin, platform, user_id, str(source.chat_id or ""), str(source.chat_type or ""))


def is_unattended() -> bool:
    """Whether this turn is a ``hermes -z`` or ``-q``, which a script can run with nobody there."""
    if os.environ.get("HERMES_SINGLE_QUERY_SESSION") or _local_route() == "oneshot":
        return True
    with suppress(ImportError):
        from tools.approval_context import _is_single_query_approval_context

        return bool(_is_single_query_approval_context())
    return False


def _local_route() -> str | None:
    """Hermes 0.23 runs every local route in the gateway, and says here which one. Older ones give None."""
    try:
        from hermes_cli.plugin_session import session_source
    except ImportError:
        return None
    return str(session_source() or "").strip().lower()


def _from_variables(hook_platform: str, *, is_delegated: bool) -> Caller:
    from gateway.session_context import get_session_env, session_context_engaged

    platform, source, key, user_id, chat_id, chat_type = (
        str(get_session_env(f"HERMES_SESSION_{name}")).strip()
        for name in ("PLATFORM", "SOURCE", "KEY", "USER_ID", "CHAT_ID", "CHAT_TYPE")
    )
    route = _local_route() if platform in LOCAL_SOURCES else None
    surfaces = {platform, source.lower(), hook_platform.lower(), route or ""}
    origin: Origin
    if "cron" in surfaces or get_session_env("HERMES_CRON_SESSION"):
        origin = "cron"
    elif surfaces & AUTOMATED or os.environ.get("HERMES_KANBAN_TASK") or is_delegated:
        origin = "automation"
    elif platform not in LOCAL_SOURCES:
        origin = "chat" if user_id else "unknown"
    elif not surfaces <= LOCAL_SOURCES or (platform == "local" and route == "" and not source):
        origin = "unknown"
    elif os.environ.get("_HERMES_GATEWAY") and session_context_engaged() and not (platform or source or key):
        origin = "unknown"  # A gateway thread outside any turn is not someone at a terminal.
    else:
        origin = "local"
    return Caller(origin, platform, user_id, chat_id, chat_type)
