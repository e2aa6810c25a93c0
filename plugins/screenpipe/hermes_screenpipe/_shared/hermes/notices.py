# Generated from shared/runtime/hermes/notices.py by `nox -s vendor`. Do not edit.
"""Telling people something in their private chats, from any thread of a gateway."""

import logging
from collections.abc import Iterable
from typing import Any

from .caller import is_same_person, known_chats
from .failures import describe
from .protocols import Adapter, Json
from .replies import inert

_PATIENCE = 60


class Notices:
    def __init__(self) -> None:
        self._adapters: dict[str, tuple[Adapter, Any]] = {}

    def attach(self, adapter: Adapter) -> None:
        """Call it on the gateway's loop."""
        import asyncio

        self._adapters[adapter.platform.value] = adapter, asyncio.get_running_loop()

    def tell(self, people: Iterable[str], text: str, metadata: Json | None = None) -> bool:
        """Whether it reached one of these accounts. It waits for that, so never call it on the loop."""
        chats = [chat for chat in known_chats() if chat.is_private]
        is_told = False
        for person in people:
            platform, _, user = person.partition(":")
            # Where Hermes has not talked with them yet, most platforms take their id for the chat's.
            known = ((chat.platform, chat.chat_id) for chat in chats if is_same_person(chat, person))
            is_told |= self._send(*next(known, (platform, user)), text, metadata)
        return is_told

    def _send(self, platform: str, chat_id: str, text: str, metadata: Json | None) -> bool:
        import asyncio

        if platform not in self._adapters:
            return False
        adapter, loop = self._adapters[platform]
        try:
            sending = asyncio.run_coroutine_threadsafe(
                adapter.send(chat_id, inert(text), metadata=metadata), loop
            )
            return bool(sending.result(_PATIENCE).success)
        except Exception as error:
            logging.getLogger(__name__).warning("A notice was not sent on %s: %s", platform, describe(error))
            return False
