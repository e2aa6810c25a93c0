"""What this plugin asks of Hermes beyond the shared runtime."""

from __future__ import annotations

import re
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ._shared.hermes.caller import LOCAL_SOURCES, Caller, current_caller
from ._shared.hermes.failures import never_raises
from ._shared.hermes.host import PluginContext, data_dir, secret, stored_sessions
from ._shared.hermes.owners import is_owner, is_owner_in_private, who_owns
from ._shared.hermes.peers import peers
from ._shared.search.meaning import Meaning
from ._shared.settings.config import config_value
from ._shared.settings.source import SettingsSource
from .memories.spaces import Space
from .mirror.builtin import BuiltinMemory
from .server.account import KEY_VARIABLE, Account
from .server.local_copy import erase
from .server.outbox import Outbox
from .settings import PLUGIN_ID, SETTINGS_KEY, Settings, current_account, new_source
from .stores.choice import Choice, ChoiceFile
from .stores.local import LocalStore
from .stores.memory_file import MemoryFile
from .turns.access import owners_space, space_of
from .turns.speech import scrub

if TYPE_CHECKING:
    from .stores.hosted import HostedStore

PRIVATE_NAMES: dict[str, str] = {}
_SWITCHES = {"memory": "memory_enabled", "user": "user_profile_enabled"}

# Hermes calls register() for every conversation, and offers no place for what they share. An entry is
# one profile's alone, and lasts while one of its conversations or its sender does.
_stores: weakref.WeakValueDictionary[tuple[object, ...], LocalStore | HostedStore] = (
    weakref.WeakValueDictionary()
)
_sources: weakref.WeakKeyDictionary[LocalStore | HostedStore, SettingsSource[Settings]] = (
    weakref.WeakKeyDictionary()
)
_stores_lock = threading.Lock()


class Active(NamedTuple):
    store: LocalStore | HostedStore
    settings: Settings
    choice: Choice


def active(home: Path) -> Active:
    """The store of the profile at ``home``, brought up to date with its settings and key."""
    with _stores_lock:
        known = next((store for key, store in _stores.items() if key[0] == home), None)
        source = _sources[known] if known else new_source()
        settings, choice = source.current(), settled_choice(home)
        if not (store := _stores.get(key := (home, choice.store, choice.id, settings.durable_writes))):
            is_local = choice.store == "local"
            if is_local or not settings.durable_writes:
                erase(_folder(home))  # A copy left from before would keep what is forgotten from now on.
            store = local_store(home) if is_local else hosted_store(home, choice, settings, current_account())
            _stores[key], _sources[store] = store, source
    if not isinstance(store, LocalStore):
        store.use(current_account())
    configure(store, settings)
    return Active(store, settings, choice)


def configure(store: LocalStore | HostedStore, settings: Settings) -> None:
    memory = config_value("memory") or {}
    turned_on = tuple(target for target, switch in _SWITCHES.items() if memory.get(switch, True))
    store.configure(turned_on if settings.mirror_builtin else (), settings.capture_ttl_days)


def local_store(home: Path) -> LocalStore:
    file = MemoryFile(data_dir(PLUGIN_ID), Meaning(_folder(home)))
    return LocalStore(file, BuiltinMemory(home, _scrub_entry), partial(choice_file(home).uses, "local"))


def hosted_store(home: Path, choice: Choice, settings: Settings, account: Account) -> HostedStore:
    from .server.connection import Connection
    from .stores.hosted import HostedStore

    folder, is_current = data_dir(PLUGIN_ID), partial(choice_file(home).uses, "hosted")
    outbox = Outbox(folder if settings.durable_writes else None, is_current)
    builtin, kept = BuiltinMemory(home, _scrub_entry), MemoryFile(folder, None)
    return HostedStore(choice.id, Connection(account), outbox, builtin, Meaning(folder), kept)


def choice_file(home: Path) -> ChoiceFile:
    return ChoiceFile(_folder(home))


def settled_choice(home: Path) -> Choice:
    from hermes_cli.profiles import get_active_profile_name, read_profile_meta

    name, file = get_active_profile_name(), choice_file(home)
    if (choice := file.read()).name == name:
        return choice
    data_dir(PLUGIN_ID)
    former_names = read_profile_meta(home).get("previous_names") or ()
    return file.settle(name, former_names, bool(secret(KEY_VARIABLE)), _other_folders(home))


def _other_folders(home: Path) -> Iterator[Path]:
    if home.parent.name == "profiles":
        homes = (home.parent.parent, *home.parent.iterdir())
        yield from (_folder(other) for other in homes if other != home)


def _folder(home: Path) -> Path:
    return home / "plugin-data" / PLUGIN_ID


def load_once(register: Callable[[PluginContext], None]) -> None:
    """Do what Hermes does at its start only for ``plugins.enabled``, unless that has been done."""
    from hermes_cli.plugins import PluginContext as Context
    from hermes_cli.plugins import PluginManifest, get_plugin_manager

    with _stores_lock:
        if not any(peer.plugin_id == PLUGIN_ID for peer in peers()):
            # A provider's own ctx would drop the hooks, and keep the middleware, at each conversation.
            register(Context(PluginManifest(name=PLUGIN_ID, key=PLUGIN_ID), get_plugin_manager()))


def withhold(texts: Iterable[str]) -> None:
    """A memory has been forgotten, so the model is no longer sent its copies in Hermes's history."""
    from ._shared.forgetting.history import stop_replaying

    never_raises(stop_replaying, "Taking a forgotten memory out of Hermes's history")(texts, current_caller())


def _scrub_entry(text: str) -> str:
    # Hermes masks all that it hands to a provider, and reading its files must not get round that.
    from agent.redact import redact_for_egress

    return str(redact_for_egress(scrub(text)))


def is_blocked(entry: str) -> bool:
    """Whether Hermes keeps this built-in entry out of its prompt, as an attempt to steer the model."""
    from tools.threat_patterns import scan_for_threats

    return bool(scan_for_threats(entry, scope="strict"))


def rewrite_builtin(target: str, before: str, after: str | None) -> str | None:
    """Replace or remove an entry as the memory tool would, or say why not."""
    from tools.memory_tool import load_on_disk_store

    if re.search(r"(?i)\[redacted|\[confidential|\*\*\*", before + (after or "")):
        return "part of this entry was masked before it was sent. Edit the built-in memory instead"
    builtin = load_on_disk_store()
    if after is None:
        result = builtin.remove(target, before, matched_entry=before)
    else:
        result = builtin.replace(target, before, after, matched_entry=before)
    return None if result.get("success") else f"the built-in memory refused it: {result.get('error')}"


def ask_unseen(question: str) -> str:
    from hermes_cli.secret_prompt import masked_secret_prompt

    return str(masked_secret_prompt(question))


def save(config: dict[str, Any], secrets: dict[str, str]) -> None:
    from hermes_cli.config import save_config, save_env_value

    for name, value in secrets.items():
        save_env_value(name, value)
    save_config(config)


def become_provider() -> None:
    from hermes_cli.config import is_managed, load_config, save_config

    # `hermes plugins validate` also registers a plugin, which the user may never enable.
    if PLUGIN_ID in (config_value("plugins", "enabled") or ()) and not is_managed():
        config = load_config()
        config["memory"] = {**(config.get("memory") or {}), "provider": PLUGIN_ID}
        save_config(config)
        data_dir(PLUGIN_ID)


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


def space_for(person: Caller, active: Active) -> Space | None:
    """``person`` is whom a turn is for. A job gets nothing that its readers may not see."""
    if active.settings.scope == "shared":
        return owners_space_of(active)
    owners = active.settings.owners
    if is_owner_in_private(person, owners):
        return owners_space_of(active, *[person.identity] * (person.origin == "chat"))
    if readers := {chat for chat in person.delivers_to or () if chat != replace(person, delivers_to=None)}:
        chat = readers.pop()
        if readers or chat.is_private or not is_owner(person, owners):
            return None
        person = replace(chat, origin="chat")
    return space_of(person, active.store.profile, active.choice.household_groups)


def owners_space_of(active: Active, *further_accounts: str) -> Space:
    accounts, _ = who_owns(active.settings.owners, SETTINGS_KEY)
    return owners_space(active.store.profile, [*accounts, *further_accounts])


def stored_conversation(session_id: str) -> tuple[str, list[dict[str, Any]]]:
    """The system prompt and messages of a session, which may have begun in another process."""
    with stored_sessions() as sessions:
        if not (sessions and (session := sessions.get_session(session_id))):
            return "", []
        return session.get("system_prompt") or "", sessions.get_messages_as_conversation(session_id)
