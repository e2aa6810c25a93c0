"""Keeping letters and codes from the places where one platform's adapter would log them or show them."""

from collections.abc import Awaitable, Callable

from .._shared.hermes.adapters import wrap
from .._shared.hermes.caller import caller_of, identity
from .._shared.hermes.protocols import Client, Event, Json, Undo
from .._shared.platforms.base import Platform
from .._shared.platforms.known.email import Email
from .._shared.privacy.markers import CONCEALED, conceal_typed, mark_confidential
from ..storage.roster import Roster
from ..watch.codes import whole_code

_Method = Callable[..., Awaitable[object]]


def shield(platform: Platform, roster: Callable[[], Roster | None]) -> list[Undo]:
    if isinstance(platform, Email):
        return _shield_mail(platform, roster)
    typed: dict[int, str] = {}

    async def run_slash(
        run: _Method, interaction: Client, text: str, *args: object, **kwargs: object
    ) -> object:
        """Discord's adapter logs the command that it runs. It gets a masked one, and the event the words."""
        typed[id(interaction)] = text
        try:
            return await run(interaction, conceal_typed(text), *args, **kwargs)
        finally:
            del typed[id(interaction)]

    def build_slash(
        build: Callable[..., Event], interaction: Client, text: str, *args: object, **kwargs: object
    ) -> Event:
        return build(interaction, typed.get(id(interaction), text), *args, **kwargs)

    async def replied_media(fetch: _Method, message: Client, event: Event) -> None:
        """Telegram's adapter would download the Book or a letter's file for the model, if replied to."""
        author, people = getattr(message.reply_to_message, "from_user", None), roster()
        if not (author and author.is_bot and people and people.was_confided_in(caller_of(event.source))):
            await fetch(message, event)

    wrappers: dict[str, dict[str, Callable[..., object]]] = {
        "discord": {"_run_simple_slash": run_slash, "_build_slash_event": build_slash},
        "telegram": {"_cache_replied_media": replied_media},
    }
    wanted = wrappers.get(platform.name, {}).items()
    return [
        wrap(platform.adapter, name, around) for name, around in wanted if hasattr(platform.adapter, name)
    ]


def _shield_mail(platform: Email, roster: Callable[[], Roster | None]) -> list[Undo]:
    def has_a_part(sender: str) -> bool:
        people, who = roster(), identity("email", sender)
        return bool(people and (who in people.witnesses or who in people.confided or people.has_invitation))

    def amend(mail: Json, _: bytes) -> None:
        # Hermes logs a mail's subject, and answers under it.
        if (masked := conceal_typed(subject := mail["subject"])) != subject:
            if whole_code(subject) or subject.startswith("/"):
                mail["body"], masked = f"{subject}\n\n{mail['body']}", CONCEALED
            mail["subject"] = masked
        if (people := roster()) and identity("email", mail["sender_addr"]) in people.confided:
            mail |= mark_confidential()  # Whatever it quotes may be their letter.

    return [platform.on_reading(amend), platform.also_fetch(has_a_part)]
