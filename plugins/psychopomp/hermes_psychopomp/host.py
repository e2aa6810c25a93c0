"""What the plugin asks of Hermes, apart from its live adapters."""

import os
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

from . import PLUGIN_ID
from ._shared.hermes import host, owners
from ._shared.hermes.caller import Caller
from ._shared.hermes.failures import describe
from ._shared.settings.config import config_value
from ._shared.settings.parsers import SettingsError, settings_key
from .model.refusal import Refusal
from .settings import new_source, readable_settings
from .storage.profile import Profile
from .storage.roster import Roster, known_people

if TYPE_CHECKING:
    from .actions.forgetting import BookKeeper
    from .actions.service import Service

_ADAPTER = "gateway.platforms.base:BasePlatformAdapter"
_TELEGRAM = "plugins.platforms.telegram.adapter:TelegramAdapter"
_DISCORD = "plugins.platforms.discord.adapter:DiscordAdapter"
_NO_COMMANDS = "commands in a chat are refused"
_NO_APPROVAL = "the model can neither add a page nor seal a letter"
PRIVATE_NAMES = {
    f"{_ADAPTER}._is_sender_authorized": _NO_COMMANDS,
    f"{_ADAPTER}._event_session_key": _NO_COMMANDS,
    f"{_ADAPTER}._active_sessions": _NO_COMMANDS,
    f"{_ADAPTER}._send_media_fallback_notice": "a failed upload may be taken for a delivered one",
    f"{_TELEGRAM}._cache_replied_media": "a reply to the Book may show it to the model",
    f"{_DISCORD}._run_simple_slash": "Hermes may log the words of a slash command on Discord",
    f"{_DISCORD}._build_slash_event": "a slash command on Discord loses its words, and is refused",
    "gateway.channel_directory:_build_from_sessions": "sealing may not know whose a new chat is",
    "tools.approval_context:_is_single_query_approval_context": _NO_APPROVAL,
    "tools.approval_context:_is_gateway_approval_context": _NO_APPROVAL,
    "tools.terminal_tool:_get_approval_callback": _NO_APPROVAL,
}


class HermesProfile(Profile):
    @classmethod
    def active(cls) -> Self:
        """For keeping watch, which no guess at a setting may do."""
        if (profile := cls.with_any_settings()).fault:
            raise Refusal(profile.fault)
        return profile

    @classmethod
    def with_any_settings(cls) -> Self:
        fault = ""
        try:
            own = new_source().parse(config_value())
        except SettingsError as error:
            own, fault = (
                readable_settings(config_value()),
                f"{error} The watch is paused until that is mended.",
            )
        try:
            settings = replace(own, owners=tuple(owners.named_owners(own.owners)))
        except SettingsError as error:
            raise Refusal(f"{error} The watch is paused until that is mended.") from None
        is_isolated = host.is_isolated() or str(config_value("plugins", "isolation")).lower() == "host"
        folder, zone = host.data_dir(PLUGIN_ID), host.timezone()
        return cls(
            folder, settings, zone=zone, is_isolated=is_isolated, language=display_language(), fault=fault
        )

    def with_setting(self, name: str, value: object) -> Self:
        from hermes_cli.plugins_state import save_plugin_setting

        try:
            save_plugin_setting(PLUGIN_ID, (name,), value)
        except (OSError, RuntimeError) as error:
            raise Refusal(f"Hermes's configuration was not changed: {error}") from None
        return self.with_any_settings()

    def name_at(self, address: str) -> str:
        from gateway import channel_directory
        from gateway.pairing import PairingStore

        platform, _, chat_id = address.partition(":")
        # The directory is rebuilt only now and then, so the conversations are read too.
        chats = [*channel_directory.load_directory()["platforms"].get(platform, ())]
        chats += getattr(channel_directory, "_build_from_sessions", lambda _: [])(platform)
        chats += [
            {"id": p["user_id"], "name": p.get("user_name")} for p in PairingStore().list_approved(platform)
        ]
        name = next(
            (str(chat["name"]) for chat in chats if chat.get("id") == chat_id and chat.get("name")), ""
        )
        return "" if name == chat_id else name

    def platforms(self) -> frozenset[str]:
        from gateway.status import read_runtime_status

        started = (read_runtime_status() or {}).get("platforms") or ()
        configured = config_value("platforms") or ()
        enabled = [name for name in configured if config_value("platforms", name, "enabled")]
        # A name with a colon is another profile's.
        return frozenset(name for name in (*started, *enabled) if ":" not in name)

    def forget_drafts(self, letter: str) -> list[str]:
        from ._shared.forgetting.letters import forget_drafts

        try:
            remaining = forget_drafts(letter, lambda person: not owners_refusal(person))
        except Exception as error:  # The letter is sealed all the same.
            return [
                f"Drafts of it may remain in a chat ({describe(error)}). /forget and a few words finds them."
            ]
        return [f"Its drafts are erased here, but not from {'; '.join(remaining)}."] if remaining else []


def display_language() -> str:
    from agent.i18n import get_language

    return str(get_language())


def active_service(source: str) -> "Service":
    """For the active profile. Make one for each request."""
    from .actions.decoder import decoder
    from .actions.service import Service

    profile = HermesProfile.with_any_settings()
    decoder(profile.folder).activate()
    return Service(profile, source)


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


def owners_refusal(caller: Caller) -> str | None:
    try:
        require_owner(HermesProfile.active(), caller)
    except Refusal as refusal:
        return str(refusal)
    return None


def open_keeper() -> "BookKeeper":
    from .actions.forgetting import BookKeeper

    return BookKeeper(partial(active_service, "/forget"), owners_refusal)


def owner_identities() -> tuple[str, ...]:
    """For the file guard. With nobody named or enrolled, the only person whom Hermes admits is the owner."""
    profile = HermesProfile.with_any_settings()
    return tuple(Roster.of(known_people(profile.store), profile.settings.owners).owners)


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
