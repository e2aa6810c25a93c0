"""What this plugin asks of Hermes beyond the shared runtime."""

import re
import threading
import weakref
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ._shared.guard.guard import Guard
from ._shared.hermes.caller import LOCAL_SOURCES, Caller, current_caller, maker_of
from ._shared.hermes.host import PluginContext, data_dir, stored_sessions
from ._shared.hermes.owners import is_owner
from ._shared.search.meaning import Meaning
from ._shared.settings.config import config_value
from ._shared.settings.source import SettingsSource
from .mirror.builtin import BuiltinMemory
from .recall.local_copy import erase
from .server.connection import Connection
from .server.outbox import Outbox
from .settings import PLUGIN_ID, Settings, current_account, current_settings, new_source
from .turns.access import Access, access_of
from .turns.profile import Profile
from .turns.speech import scrub

PRIVATE_NAMES = {
    "hermes_cli.plugins:PluginManager._hooks": "the file guard is lost when plugins are reloaded",
    "hermes_cli.plugins:PluginManager._middleware": "the file guard is added again for each conversation",
}
_SWITCHES = {"memory": "memory_enabled", "user": "user_profile_enabled"}

# Hermes calls register() for every conversation, and offers no place for what they share. An entry is
# one profile's alone, and lasts while one of its conversations or its sender does.
_profiles: weakref.WeakValueDictionary[tuple[Path, bool], Profile] = weakref.WeakValueDictionary()
_sources: weakref.WeakKeyDictionary[Profile, SettingsSource[Settings]] = weakref.WeakKeyDictionary()
_profiles_lock = threading.Lock()


def active_profile(home: Path) -> tuple[Profile, Settings]:
    """The profile at ``home``, brought up to date with its settings and key."""
    with _profiles_lock:
        known = _profiles.get((home, True)) or _profiles.get((home, False))
        source = _sources[known] if known else new_source()
        settings, account = source.current(), current_account()
        if not (profile := _profiles.get((home, settings.durable_writes))):
            profile = _profiles[home, settings.durable_writes] = _new_profile(
                home, settings, Connection(account)
            )
            _sources[profile] = source
    memory = config_value("memory") or {}
    turned_on = tuple(target for target, switch in _SWITCHES.items() if memory.get(switch, True))
    profile.configure(account, turned_on if settings.mirror_builtin else ())
    profile.copy.capture_seconds = settings.capture_ttl_days * 86_400
    return profile, settings


def _new_profile(home: Path, settings: Settings, connection: Connection) -> Profile:
    from hermes_cli.profiles import get_active_profile_name

    folder = home / "plugin-data" / PLUGIN_ID
    if not settings.durable_writes:
        erase(folder)  # A copy left from before would keep what is forgotten from now on.
    outbox = Outbox(data_dir(PLUGIN_ID) if settings.durable_writes else None)
    builtin = BuiltinMemory(home, _scrub_entry)
    return Profile(get_active_profile_name(), connection, outbox, builtin, Meaning(folder))


@dataclass(frozen=True)
class _Unrepeated:
    """Before each ``register()`` Hermes drops a provider's hooks, but keeps its middleware."""

    ctx: PluginContext

    def register_hook(self, name: str, callback: object) -> None:
        self.ctx.register_hook(name, callback)

    def register_middleware(self, name: str, callback: object) -> None:
        if not _is_guarding("_middleware", name):
            self.ctx.register_middleware(name, callback)

    def register_platform_handler(self, platform: str, factory: object) -> None:
        """Hermes loads a provider after its adapters have connected."""

    def on_unload(self, callback: object) -> None:
        """Hermes never unloads a provider."""


def guard_files(ctx: PluginContext) -> None:
    """Keep Hermes's file tools out of the data folder, unless that is being done already."""
    if not _is_guarding("_hooks", "pre_tool_call"):
        Guard(PLUGIN_ID, lambda: current_settings().owners).register(_Unrepeated(ctx))


def renew_guard(ctx: PluginContext) -> None:
    from hermes_cli.plugins import get_plugin_manager

    if hasattr(get_plugin_manager(), "_hooks"):
        guard_files(ctx)


def _is_guarding(table: str, name: str) -> bool:
    from hermes_cli.plugins import get_plugin_manager

    callbacks = getattr(get_plugin_manager(), table, {}).get(name, ())
    return any(isinstance(getattr(callback, "__self__", None), Guard) for callback in callbacks)


def _scrub_entry(text: str) -> str:
    # Hermes masks all that it hands to a provider, and reading its files must not get round that.
    from agent.redact import redact_for_egress

    return str(redact_for_egress(scrub(text)))


def is_blocked(entry: str) -> bool:
    """Whether Hermes keeps this built-in entry out of its prompt, as an attempt to steer the model."""
    from tools.threat_patterns import scan_for_threats

    return bool(scan_for_threats(entry, scope="strict"))


def rewrite_builtin(target: str, before: str, after: str) -> str | None:
    """Replace an entry as the memory tool would, or say why not."""
    from tools.memory_tool import load_on_disk_store

    if re.search(r"(?i)\[redacted|\[confidential|\*\*\*", before + after):
        return "part of this entry was masked before it was sent. Edit the built-in memory instead"
    result = load_on_disk_store().replace(target, before, after, matched_entry=before)
    return None if result.get("success") else f"the built-in memory refused it: {result.get('error')}"


def ask_unseen(question: str) -> str:
    from hermes_cli.secret_prompt import masked_secret_prompt

    return str(masked_secret_prompt(question))


def save(config: dict[str, Any], secrets: dict[str, str]) -> None:
    from hermes_cli.config import save_config, save_env_value

    for name, value in secrets.items():
        save_env_value(name, value)
    save_config(config)


def speaker(opened_by: dict[str, Any], author_id: object, author_is_bot: bool) -> Caller:
    """Who speaks in this turn. ``opened_by`` is what ``initialize`` was told."""
    platform = str(opened_by.get("platform") or "")
    caller = current_caller(platform)
    if opened_by.get("agent_context", "primary") not in ("primary", "cron") or author_is_bot:
        return Caller("automation")
    if opened_by.get("agent_context") == "cron":
        return Caller("cron")
    if caller.origin in ("local", "unknown") and platform not in LOCAL_SOURCES:
        # A chat's turn that came without its variables is still not someone at a terminal.
        user, chat, kind = (str(opened_by.get(name) or "") for name in ("user_id", "chat_id", "chat_type"))
        caller = Caller("chat" if user else "unknown", platform, user, chat, kind)
    if caller.origin == "chat" and author_id and str(author_id) != caller.user_id:
        return replace(caller, user_id=str(author_id), chat_type="group")  # Two people are in this chat.
    return caller


def cron_job(session_id: str) -> dict[str, Any] | None:
    """The job that runs as ``cron_<id>_<date>_<time>``."""
    from cron.jobs import get_job

    job: dict[str, Any] | None = get_job(session_id.removeprefix("cron_").rsplit("_", 2)[0])
    return job


def access_for(caller: Caller, job: dict[str, Any] | None, profile: Profile, settings: Settings) -> Access:
    """A cron job reads the space of the chat in which it was made."""
    person = maker_of(job) if job else caller
    is_owners = person.is_private and is_owner(person, settings.owners)
    return access_of(person, profile.name, settings.scope, is_owner=is_owners, is_present=caller.is_person)


def stored_conversation(session_id: str) -> tuple[str, list[dict[str, Any]]]:
    """The system prompt and messages of a session, which may have begun in another process."""
    with stored_sessions() as sessions:
        if not (sessions and (session := sessions.get_session(session_id))):
            return "", []
        return session.get("system_prompt") or "", sessions.get_messages_as_conversation(session_id)
