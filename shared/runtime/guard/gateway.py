"""Three steps of a gateway at which no hook can decide: a queued message, its files, and a slash command."""

from typing import Any

from ..hermes.adapters import wrap
from ..hermes.failures import never_raises
from ..hermes.peers import TOPIC, leader, peers


def watch_gateway(gateway: Any) -> None:
    """One gateway serves every profile, so it is wrapped once. It asks each message's own guard."""
    if getattr(gateway, "suite_topic", None) == TOPIC:
        return
    gateway.suite_topic = TOPIC

    def guard() -> Any:
        return leader(claims).enforcer if (claims := peers()) else None

    async def expand(call_next: Any, source: Any, session_key: str, message_text: str) -> Any:
        text = active.prepare_text(source, message_text) if (active := guard()) else message_text
        return await call_next(source, session_key, text)

    async def prepare(call_next: Any, **arguments: Any) -> Any:
        import asyncio

        prepared = await call_next(**arguments)
        if (files := arguments["event"].media_urls) and (active := guard()):
            note = never_raises(active.prepare_files, "Noting a guest's files")
            await asyncio.to_thread(note, arguments["source"], files)
        return prepared

    def check(call_next: Any, source: Any, command: str) -> Any:
        return call_next(source, command) or ((active := guard()) and active.prepare_command(source, command))

    wrap(gateway, "_expand_inbound_context_references", expand)
    wrap(gateway, "_prepare_inbound_message_text", prepare)
    wrap(gateway, "_check_slash_access", check)
