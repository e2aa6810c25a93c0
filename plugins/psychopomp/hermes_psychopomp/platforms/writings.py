"""Letters and pages that arrive in a chat. Hermes sees none of their words, and keeps no file."""

from __future__ import annotations

import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._shared.hermes.caller import caller_of
from .._shared.hermes.failures import describe
from .._shared.hermes.protocols import Event
from .._shared.platforms.base import Platform
from .._shared.privacy.markers import SECONDS_TO_ATTACH, WRITING, Part, Sequels
from ..model.attachments import LARGEST_FILE, Upload, accept_file, check_count
from ..model.refusal import Refusal
from ..verbs.requests import Reply, Request
from .outbound import Outbound
from .replies import send_reply, source_of

if TYPE_CHECKING:
    from ..verbs.writing import Writing

_WITH_A_FILE = ("photo", "voice", "audio", "video", "document")
_LONGEST_MESSAGE = 4096

logger = logging.getLogger(__name__)


class Writings:
    """For the gateway's loop. ``in_profile`` runs a function on another thread."""

    def __init__(
        self, outbound: Outbound, profile_name: str, in_profile: Callable[[Callable[[], Any]], Awaitable[Any]]
    ) -> None:
        self._outbound, self._profile_name, self._in_profile = outbound, profile_name, in_profile
        self._sequels, self._in_order = Sequels(), asyncio.Lock()
        self._open: dict[str, tuple[Writing | None, str]] = {}
        """What each sender is writing (None if it was refused), and what joins their next words to it."""

    async def takes(self, platform: Platform, event: Event) -> bool:
        caller, text = caller_of(event.source), _typed(event)
        has_file = bool(event.media_urls) or event.message_type.value in _WITH_A_FILE
        album = str(getattr(event.raw_message, "media_group_id", None) or "")
        last_piece = text[-getattr(event, "_last_chunk_len", 0) :]
        sent_at = event.timestamp.timestamp() if isinstance(event.timestamp, datetime) else time.time()
        part = Part(caller.platform, text, sent_at, has_file, album, last_piece)
        is_sequel = self._sequels.follows(sender := f"{caller.identity} {caller.chat_id}", part)
        command = _command_in(part)
        if not (command or (is_sequel and sender in self._open)) or not self._is_ours(platform, event):
            self._open.pop(sender, None)
            return False
        self._open.setdefault(sender, (None, ""))
        request = Request(caller, source_of(caller))
        async with self._in_order:
            await _fetch_what_hermes_dropped(platform, event)
            writing, joint = self._open.get(sender, (None, ""))
            if command:
                verb, rest = command["verb"].lower(), text[command.end() :].lstrip(":, ")
                keep = partial(_begin, request, event, verb, rest)
            else:
                keep = partial(_go_on, request, event, writing, joint + text if text else "")
            writing, reply = await self._in_profile(partial(_outcome, keep, event))
            self._remember(sender, writing, "" if len(last_piece) == _LONGEST_MESSAGE else "\n")
        self._outbound.spawn(
            send_reply(self._outbound, platform.adapter, caller, event.source.thread_id, Reply(reply))
        )
        return True

    def _is_ours(self, platform: Platform, event: Event) -> bool:
        """A shared bot can route a chat to another profile, whose command it then is."""
        caller = caller_of(event.source)
        return (
            caller.origin == "chat"
            and event.source.profile in (None, "", self._profile_name)
            and bool(platform.adapter._is_sender_authorized(caller.user_id, caller.chat_type, caller.chat_id))
        )

    def _remember(self, sender: str, writing: Writing | None, joint: str) -> None:
        """The words stay in memory only while more of them may come."""

        def forget() -> None:
            if self._open.get(sender) is kept:
                del self._open[sender]

        self._open[sender] = kept = writing, joint
        asyncio.get_running_loop().call_later(SECONDS_TO_ATTACH, forget)


def _dropped_document(event: Event) -> Any:
    """On Telegram, Hermes drops a picture that it cannot read, such as a HEIC, together with its caption."""
    is_dropped = event.source.platform.value == "telegram" and not event.media_urls
    return getattr(event.raw_message, "document", None) if is_dropped else None


async def _fetch_what_hermes_dropped(platform: Platform, event: Event) -> None:
    from gateway.platforms.base import cache_document_from_bytes

    if (document := _dropped_document(event)) and (document.file_size or 0) <= LARGEST_FILE:
        with suppress(Exception):  # The owner is then told that the file did not arrive.
            content = await platform.download(document.file_id)
            event.media_urls = [
                await asyncio.to_thread(cache_document_from_bytes, content, document.file_name)
            ]


def _typed(event: Event) -> str:
    """Without the notes that Hermes adds about a file."""
    if _dropped_document(event):
        return str(event.raw_message.caption or "").lstrip()
    text = event.text or ""
    if event.media_urls:
        notes = [
            p for p in text.split("\n\n") if p.startswith("[") and any(url in p for url in event.media_urls)
        ]
        text = "\n\n".join(paragraph for paragraph in text.split("\n\n") if paragraph not in notes)
    return text.lstrip() if WRITING.search(text) else text


def _command_in(part: Part) -> re.Match[str] | None:
    """It begins a message, but Hermes may have put a note, or an earlier message, before it."""
    if not (command := WRITING.search(part.text)) or not command.start():
        return command
    has_preface = part.has_file or part.text.startswith("[") or part.last_piece != part.text
    return command if has_preface and part.text[command.start() - 1] == "\n" else None


def _uploads(event: Event) -> list[Upload]:
    paths = [Path(url) for url in event.media_urls or ()]
    if (event.message_type.value in _WITH_A_FILE and not paths) or not all(map(Path.is_file, paths)):
        raise Refusal(
            f"Your file did not reach me. It may be too large: the limit is {LARGEST_FILE // 10**6} MB."
        )
    check_count(len(paths))
    return [
        accept_file(path, declared or "")
        for path, declared in zip_longest(paths, (event.media_types or ())[: len(paths)])
    ]


def _begin(request: Request, event: Event, verb: str, rest: str) -> tuple[Writing, str]:
    from ..commands import owner_service
    from ..verbs.writing import begin

    return begin(owner_service(request), verb, rest, _uploads(event))


def _go_on(request: Request, event: Event, writing: Writing | None, more: str) -> tuple[Writing, str]:
    from ..commands import owner_service
    from ..verbs.writing import go_on

    if not writing:
        raise Refusal("That belongs with the message before it, which was not kept.")
    return go_on(owner_service(request), writing, more, _uploads(event))


def _outcome(keep: Callable[[], tuple[Writing, str]], event: Event) -> tuple[Writing | None, str]:
    try:
        return keep()
    except Refusal as refusal:
        return None, f"{refusal}\nNothing of this message was kept."
    except Exception as error:  # Passed on, it would reach the model.
        logger.error("A letter or a page could not be kept: %s", describe(error))
        return None, "Something went wrong, and nothing of this message was kept. Please send it again."
    finally:
        for path in map(Path, event.media_urls or ()):
            if any("cache" in folder.name for folder in path.parents):
                with suppress(OSError):
                    path.unlink()
