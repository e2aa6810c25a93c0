"""What the plugin asks of Hermes, apart from its live adapters."""

import os
from typing import Self

from . import PLUGIN_ID
from ._shared import host, owners
from ._shared.caller import Caller
from ._shared.settings import SettingsError, load_settings, settings_key
from .owner.refusal import Refusal
from .owner.roster import Roster, known_people
from .owner.service import Service
from .settings import Settings
from .storage.profile import Profile


class HermesProfile(Profile):
    @classmethod
    def active(cls) -> Self:
        try:
            settings = load_settings(Settings, PLUGIN_ID)
        except SettingsError as error:
            raise Refusal(f"{error} The watch is paused until that is mended.") from None
        is_isolated = host.is_isolated() or str(host.config_value("plugins", "isolation")).lower() == "host"
        return cls(host.data_dir(PLUGIN_ID), settings, zone=host.timezone(), is_isolated=is_isolated)

    def platforms(self) -> frozenset[str]:
        from gateway.status import read_runtime_status

        started = (read_runtime_status() or {}).get("platforms") or ()
        configured = host.config_value("platforms") or ()
        enabled = [name for name in configured if host.config_value("platforms", name, "enabled")]
        return frozenset(
            name for name in (*started, *enabled) if ":" not in name
        )  # That is another profile's.


def active_service(source: str) -> Service:
    """For the active profile. Make one for each request."""
    return Service(HermesProfile.active(), source)


def require_owner(profile: Profile, caller: Caller) -> None:
    """Refuse everyone but the owner, and the owner where others can read the reply."""
    named: tuple[str, ...] = ()
    if caller.origin == "chat":
        roster = Roster.of(known_people(profile.store), profile.settings.owners)
        if caller.identity in roster.witnesses:
            raise Refusal("Only this Hermes's owner can do that, and a witness is never the owner.")
        named = tuple(roster.owners)
    if reason := owners.refusal(caller, named, settings_key(PLUGIN_ID)):
        raise Refusal(reason)


def session_value(name: str) -> str:
    """One of the variables that describe this turn, such as ``HERMES_SESSION_USER_NAME``."""
    from gateway.session_context import get_session_env

    return str(get_session_env(name))


def is_approved(action: str, consequence: str) -> bool:
    """These prompts are put afresh for every call: neither "always" nor --yolo answers them."""
    from tools import approval_context, approval_prompt, terminal_tool

    if approval_context._is_single_query_approval_context():
        return False
    if approval_context._is_gateway_approval_context():
        return bool(
            approval_prompt.request_elicitation_consent(action, consequence, surface="psychopomp") == "accept"
        )
    # At a terminal, Hermes 0.21's consent request forgets the callback that draws the prompt.
    callback = terminal_tool._get_approval_callback()
    choice = approval_prompt.prompt_dangerous_approval(
        action, consequence, allow_permanent=False, allow_session=False, approval_callback=callback
    )
    return bool(choice == "once")


def is_desktop() -> bool:
    if surface := session_value("HERMES_SESSION_PLATFORM") or session_value("HERMES_SESSION_SOURCE"):
        return surface == "desktop"
    return os.environ.get("HERMES_DESKTOP") == "1" and not os.environ.get("HERMES_DESKTOP_TERMINAL")
