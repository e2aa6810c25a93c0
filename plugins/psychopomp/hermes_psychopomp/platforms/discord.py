"""Discord: what the client sees before the adapter's gate, and keeping a slash command out of the log."""

from functools import partial
from typing import Any

from .._shared.hermes.adapters import wrap
from .._shared.privacy.markers import conceal_typed
from .sighting import HISTORY, Ear, Sighting, Undo


def listen(native: Any, adapter: Any, ear: Ear) -> list[Undo]:
    async def on_message(message: Any) -> None:
        await ear.see(_sightings([message]))

    async def on_raw_reaction_add(reaction: Any) -> None:
        await ear.see([Sighting(str(reaction.user_id))])

    undo = _hide_slash_commands(adapter)
    for listener in (on_message, on_raw_reaction_add):
        native.add_listener(listener)
        undo.append(partial(native.remove_listener, listener))
    return undo


async def missed(native: Any, adapter: Any, chat_id: str) -> list[Sighting]:
    channel = native.get_partial_messageable(int(chat_id))
    return _sightings([message async for message in channel.history(limit=HISTORY)])


def _sightings(messages: list[Any]) -> list[Sighting]:
    return [
        Sighting(
            str(m.author.id), str(m.channel.id), not m.guild, m.content, str(m.id), m.created_at.timestamp()
        )
        for m in messages
        if not (m.author.bot or m.is_system())
    ]


def _hide_slash_commands(adapter: Any) -> list[Undo]:
    """The adapter logs the command that it runs. It is given a masked one, and the event gets the words."""
    typed: dict[int, str] = {}

    async def run(run_slash: Any, interaction: Any, command_text: str, *args: Any, **kwargs: Any) -> Any:
        typed[id(interaction)] = command_text
        try:
            return await run_slash(interaction, conceal_typed(command_text), *args, **kwargs)
        finally:
            del typed[id(interaction)]

    def build(build_event: Any, interaction: Any, text: str, *args: Any, **kwargs: Any) -> Any:
        return build_event(interaction, typed.get(id(interaction), text), *args, **kwargs)

    wrappers: dict[str, Any] = {"_run_simple_slash": run, "_build_slash_event": build}
    return [wrap(adapter, name, around) for name, around in wrappers.items() if hasattr(adapter, name)]
