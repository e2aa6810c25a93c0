"""Changing a setting without a terminal."""

from dataclasses import fields

from .._shared.settings.parsers import plain_key
from ..model.refusal import Refusal, line
from .acting import Actions

_OTHER_NAMES = {
    "name": "owner_name",
    "silence": "silence_days",
    "days": "silence_days",
    "grace": "grace_hours",
}


class SettingsActions(Actions):
    def set(self, name: str, typed: str) -> tuple[str, object]:
        """Returns the setting's own name, and the value that it now has."""
        # Who the owner is stays a matter for whoever has the machine.
        parsers = {f.name: f.metadata["parse"] for f in fields(self.profile.settings) if f.name != "owners"}
        if (name := _OTHER_NAMES.get(plain_key(name), plain_key(name))) not in parsers:
            raise Refusal(f"I can set {', '.join(parsers)}. For example: /psychopomp set grace_hours 48")
        try:
            value = parsers[name](line(typed, f"`{name}`", optional=True))
        except ValueError as accepts:
            raise Refusal(f"`{name}` must be {accepts}.") from None
        with self.acting():
            profile = self.profile.with_setting(name, value)
        with profile.writing():  # It sees the change, and tells of a shorter wait.
            return name, value
