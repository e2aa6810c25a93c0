# Generated from shared/runtime/hermes/owners.py by `nox -s vendor`. Do not edit.
"""Who the owner is. Hermes has no such notion: it lets everyone it admits do everything."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from ..settings.config import config_value, lookup
from ..settings.parsers import SHARED_OWNERS_KEY, SettingsError, flag, texts
from .caller import EVERY_PLATFORM, Caller, identity, is_same_person, spellings
from .host import is_isolated, secret

_ANYONE = "*"
_GATE_VARIABLE = re.compile(
    r"(\w+?)_((?:GROUP_)?ALLOWED_USERS|ALLOW_ALL_USERS|ALLOWED_ROLES|GROUP_ALLOWED_CHATS)"
)
_PEOPLE_GATES = ("allowed_users", "group_allowed_users", "allow_from", "group_allow_from")
_CROWD_GATES = ("allowed_roles", "group_allowed_chats")


def identities(value: object) -> tuple[str, ...]:
    """The parser of an ``owners`` setting."""
    accepts = 'a list of platform:user-id, such as ["telegram:42"]'
    try:
        pairs = [
            re.fullmatch(r"([A-Za-z][\w-]*)\s*:\s*([^\s*]+|\+?[\d\s().-]+)", entry) for entry in texts(value)
        ]
    except ValueError:
        raise ValueError(accepts) from None
    if not all(pairs):
        raise ValueError(accepts)
    return tuple(identity(pair[1], pair[2]) for pair in pairs if pair)


def named_owners(owners: Sequence[str]) -> Sequence[str]:
    """A plugin's own ``owners``, or else those that all five share."""
    if owners or not (shared := config_value(*SHARED_OWNERS_KEY.split("."))):
        return owners
    try:
        return identities(shared)
    except ValueError as accepts:
        raise SettingsError(f"{SHARED_OWNERS_KEY} must be {accepts}, not {shared!r}.") from None


def is_owner(caller: Caller, owners: Sequence[str]) -> bool:
    """Whether the caller is the owner in person. ``owners`` is the plugin's setting."""
    if caller.origin != "chat":
        return caller.origin == "local"
    return any(is_same_person(caller, owner) for owner in who_owns(owners, "")[0])


def is_owner_in_private(caller: Caller, owners: Sequence[str]) -> bool:
    """Whether the owner asks, and nobody else reads the reply. For a job, pass ``acting_for()``."""
    is_private = all(chat.is_private for chat in caller.readers)
    return is_private and all(is_owner(person, owners) for person in {caller, *caller.readers})


def who_owns(owners: Sequence[str], where: str) -> tuple[Sequence[str], str]:
    """The owner's chat accounts, and why they are. Without any, the reason says why nobody is."""
    if named := named_owners(owners):
        return named, f"named in {f'{where}.owners' if owners else SHARED_OWNERS_KEY}"
    from .owners_file import remember_first, remembered

    if person := only_person(gates := list(_gates())):
        remember_first(person)
        return (person,), "the only person whom Hermes admits"
    if person := remembered().first:
        return (person,), "once the only person whom Hermes admitted"
    if not (admitted := _admitted(gates, EVERY_PLATFORM)):
        return (), "Hermes admits nobody from a chat"
    if any(person.endswith(f":{_ANYONE}") for person in admitted):
        return (), "Hermes admits everyone, a role or a whole group"
    return (), f"Hermes admits several accounts ({', '.join(sorted(admitted))})"


def admitted_people() -> set[str]:
    """Everyone whom Hermes admits from a chat. ``platform:*`` stands for an unknown number of people."""
    return _admitted(_gates(), EVERY_PLATFORM)


def refusal(caller: Caller, owners: Sequence[str], where: str) -> str | None:
    """Why the caller is refused and what would allow it, or None for the owner in a private chat.

    ``where`` is the key that holds the plugin's settings.
    """
    if is_owner_in_private(caller, owners):
        return None
    if is_owner(caller, owners):
        return "Other people can read this chat. Ask me in a private one."
    if caller.origin == "chat":
        key = f"{where}.owners" if owners else SHARED_OWNERS_KEY
        command = command_to_list(key, *who_owns(owners, where)[0], caller.identity)
        return (
            f"Only this Hermes's owner can do that. If that is you, run this on Hermes's machine: {command}"
        )
    if is_isolated():
        return (
            "Only this Hermes's owner can do that, and under `plugins.isolation: host` Hermes does not say "
            "who is asking. Remove that setting to allow it."
        )
    return "Only this Hermes's owner can do that, in person: not a scheduled job, a subagent or a webhook."


def command_to_list(key: str, *entries: str) -> str:
    import shlex

    return f"`hermes config set {key} {shlex.quote(json.dumps(list(dict.fromkeys(entries))))}`"


def only_person(gates: Sequence[tuple[str, str, object]]) -> str | None:
    """The one account that ``gates`` admit. Each is a platform, a rule's name and its value."""
    platforms = {person.partition(":")[0] for person in _admitted(gates, EVERY_PLATFORM)} - {EVERY_PLATFORM}
    people = _admitted(gates, min(platforms, default=EVERY_PLATFORM))
    person = min(people, default="")
    return person if people and people <= spellings(person) and not person.endswith(f":{_ANYONE}") else None


def _admitted(gates: Iterable[tuple[str, str, object]], platform_of_general_rules: str) -> set[str]:
    return {
        identity(platform_of_general_rules if platform == EVERY_PLATFORM else platform, user)
        for platform, gate, value in gates
        for user in _admitted_by(gate, value)
    }


def _admitted_by(gate: str, value: object) -> tuple[str, ...]:
    if not value:
        return ()
    with suppress(ValueError):
        if gate in _PEOPLE_GATES:
            return texts(value)
        is_open = (
            gate in _CROWD_GATES
            or (gate == "allow_all_users" and flag(value))
            or (gate == "dm_policy" and str(value).strip().lower() == "open")
        )
        if not is_open:
            return ()
    return (_ANYONE,)  # So does a rule that cannot be read.


def _gates() -> Iterator[tuple[str, str, object]]:
    from agent.secret_scope import current_secret_scope
    from gateway.pairing import PairingStore

    for name in {*os.environ, *(current_secret_scope() or ())}:
        if "_ALLOW" in name and (variable := _GATE_VARIABLE.fullmatch(name)):
            platform = variable[1].lower()
            yield "qqbot" if platform == "qq" else platform, variable[2].lower(), secret(name)
    config = config_value()
    for block in (config, lookup(config, "platforms"), lookup(config, "gateway", "platforms")):
        for platform, section in block.items() if isinstance(block, Mapping) else ():
            if isinstance(section, Mapping) and section.get("enabled") is not False:
                extra = section.get("extra")
                rules = {**section, **extra} if isinstance(extra, Mapping) else section
                for gate in (*_PEOPLE_GATES, *_CROWD_GATES, "allow_all_users", "dm_policy"):
                    if gate in rules:
                        yield platform, gate, rules[gate]
    for pairing in PairingStore().list_approved():
        yield pairing["platform"], "allowed_users", [pairing["user_id"]]
