"""Whose a memory is. The server has no users, so the key says: ``hermes1::PROFILE::SPACE::NAME``.

People and the model see only the name. A key outside this scheme, as the original plugin's are, is the
owner's, and is its own name. The name of a household's memory begins with ``household::``.
"""

import hashlib
from dataclasses import dataclass
from typing import Self

from .._shared.hermes.caller import Caller, identity

SCHEME = "hermes1::"
MIRRORED = "builtin::"
CAPTURED = "hermes_session::"
HOUSEHOLD = "household"
SHARED = f"{HOUSEHOLD}::"
EARLIER = "earlier::"
"""Before the name of a memory that another of the same name would hide."""
_OWNER = "owner"
LONGEST_KEY = 512


def digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def wire_length(text: str) -> int:
    """Length as the server may count it."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _person(caller: Caller) -> str:
    """The spelling that stored keys were made from. It must not follow ``identity``, which learns aliases."""
    platform, user = caller.platform.strip().lower(), caller.user_id.strip()
    if platform.startswith("whatsapp"):
        user = user.removeprefix("+").removesuffix("@s.whatsapp.net")
    return f"{platform}:{user if platform == 'matrix' else user.lower()}"


@dataclass(frozen=True)
class Space:
    profile: str
    """The profile's id, which outlasts its name."""
    label: str = _OWNER
    also: tuple[str, ...] = ()
    """The labels of other spaces that are seen from this one."""

    @classmethod
    def of(cls, profile: str, caller: Caller) -> Self:
        """The space of a person or a group. Ids are hashed, since some are phone numbers."""
        if caller.is_private:
            return cls(profile, f"person-{digest(_person(caller), 20)}")
        # Unlike user ids, chat ids can differ by case alone.
        return cls(profile, f"group-{digest(identity(caller.platform, '') + caller.chat_id, 20)}")

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.label, *self.also)

    @property
    def prefix(self) -> str:
        return self._prefix(self.label)

    @classmethod
    def holding(cls, profile: str, key: str) -> Self | None:
        """The space that ``key`` is in, or None if it is another profile's."""
        if not key.startswith(SCHEME):
            return cls(profile)
        label, _, name = key.removeprefix(f"{SCHEME}{profile}::").partition("::")
        return cls(profile, label) if name and key.startswith(cls(profile, label).prefix) else None

    def key(self, name: str) -> str:
        """Where a new memory of this name goes."""
        if name.startswith(SHARED) and HOUSEHOLD in self.also:
            return Space(self.profile, HOUSEHOLD).key(name.removeprefix(SHARED))
        return self.prefix + name

    def keys(self, name: str) -> tuple[str, ...]:
        """Each key under which this space may hold ``name``, ours first."""
        if name.startswith(EARLIER):
            return (*self.keys(name.removeprefix(EARLIER))[1:], self.prefix + name)
        keys = dict.fromkeys((self.key(name), *(self._prefix(label) + name for label in self.labels), name))
        return tuple(key for key in keys if self.name(key) == name and wire_length(key) <= LONGEST_KEY)

    def name(self, key: str) -> str | None:
        """What this space calls ``key``, or None if it is someone else's."""
        for label in self.labels:
            if key.startswith(prefix := self._prefix(label)):
                return (SHARED if label == HOUSEHOLD != self.label else "") + key.removeprefix(prefix)
        return key if self.label == _OWNER and not key.startswith(SCHEME) else None

    def _prefix(self, label: str) -> str:
        return f"{SCHEME}{self.profile}::{label}::"


def profile_of(key: str) -> str | None:
    """None for a key outside the scheme."""
    return key.removeprefix(SCHEME).partition("::")[0] if key.startswith(SCHEME) else None


def moved(key: str, profile: str) -> str:
    """The key of the same memory in another profile or store."""
    return (
        f"{SCHEME}{profile}::{key.removeprefix(SCHEME).partition('::')[2]}" if key.startswith(SCHEME) else key
    )
