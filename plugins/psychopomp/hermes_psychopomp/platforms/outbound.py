"""Sending through the profile's live adapters, and through `hermes send` where there is none."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .._shared.hermes.adapters import wrap
from .._shared.hermes.host import hermes_home
from .._shared.hermes.protocols import Adapter, Json, SendResult
from .._shared.hermes.replies import inert
from .._shared.platforms.base import Platform
from .._shared.platforms.known.email import Email
from .._shared.privacy.markers import CONFIDENTIAL_SEND, mark_confidential
from ..delivery.sender import SendFailed, TakesNoFiles
from ..model.state import platform_of

_PATIENCE = 120
"""Seconds to wait for a send, and for an adapter to connect: `hermes send` copies the text into history."""
_SECONDS_FOR_A_NAME = 10
_NO_NAME = re.compile(r"Unknown|[!+]\S+|\d+|\w{26}__\w{26}")
"""What adapters give for a chat that has no name."""
_MOST_TASKS = 200
_WAYS_TO_SEND = {".jpg": ("send_image_file",), ".ogg": ("send_voice",)}
# An adapter's own error may quote the message, so only its kind is kept.
_REASONS = {
    "forbidden": "the chat does not accept my messages",
    "not_found": "there is no such chat",
    "rate_limited": "the platform asked me to slow down",
    "transient": "the platform did not answer",
}


class Outbound:
    """Made on the gateway's loop. The plain methods block, and are for other threads."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._platforms: dict[str, Platform] = {}
        self._started = time.monotonic()
        self._last_live: dict[str, float] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def attach(self, platform: Platform) -> None:
        self._platforms = {**self._platforms, platform.name: platform}

    def adapter(self, name: str) -> Adapter | None:
        return self._platforms[name].adapter if name in self._platforms else None

    def connected(self) -> frozenset[str]:
        adapters = {name: platform.adapter for name, platform in self._platforms.items()}
        live = frozenset(
            name for name, each in adapters.items() if each.is_connected and not each.send_path_degraded
        )
        self._last_live |= dict.fromkeys(live, time.monotonic())
        return live

    def accounts(self) -> dict[str, str]:
        found = {}
        for name, platform in self._platforms.items():
            with suppress(AttributeError, RuntimeError):  # The client has not signed in yet.
                if account := platform.account():
                    found[name] = account
        return found

    def name_at(self, address: str) -> str:
        chat_id = _chat(address)
        asking = self._platforms[platform_of(address)].title(chat_id)
        future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(asking, _SECONDS_FOR_A_NAME), self._loop)
        try:
            name = future.result(_PATIENCE)
        except Exception:  # Each client has errors of its own, and the address is then merely untried.
            return ""
        return "" if name == chat_id or _NO_NAME.fullmatch(name) else name

    def _live(self, address: str) -> Adapter | None:
        return self.adapter(platform_of(address)) if platform_of(address) in self.connected() else None

    def is_ready(self, address: str) -> bool:
        last_live = self._last_live.get(platform_of(address), self._started)
        return bool(self._live(address)) or time.monotonic() - last_live >= _PATIENCE

    def longest(self, address: str) -> int:
        """Half the platform's limit, which leaves room for its escapes."""
        adapter = self._live(address)
        return max(int(adapter.max_message_length_for_chat(_chat(address))) // 2, 500) if adapter else 2000

    def send(self, address: str, text: str) -> None:
        if adapter := self._live(address):
            self._await(adapter.send(_chat(address), inert(text), metadata=mark_confidential()))
        else:
            hermes_send(address, inert(text))

    def send_file(self, address: str, name: str, content: str | bytes) -> None:
        with TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
            if adapter := self._live(address):
                self._await(_upload(adapter, _chat(address), path))
            elif hermes_send(address, f"{path.stem}\nMEDIA:{path}").get("warnings"):
                raise TakesNoFiles("the chat takes no files")

    def takes_mail(self, address: str) -> bool:
        return isinstance(self._platforms.get(platform_of(address)), Email) and bool(self._live(address))

    def send_mail(
        self, address: str, subject: str, text: str, files: Sequence[tuple[str, str | bytes]]
    ) -> None:
        mail = self._platforms[platform_of(address)]
        assert isinstance(mail, Email)
        try:
            mail.send(_chat(address), subject, text, files)
        except OSError as error:  # That includes every error of SMTP.
            is_unanswered = isinstance(error, TimeoutError) or "timed out" in str(error)
            raise SendFailed("the mail server did not take it", may_have_arrived=is_unanswered) from None

    def _await(self, sending: Coroutine[Any, Any, SendResult]) -> None:
        from gateway.platforms.base import classify_send_error

        future = asyncio.run_coroutine_threadsafe(sending, self._loop)
        try:
            result = future.result(_PATIENCE)
        except TimeoutError:
            future.cancel()
            raise SendFailed(_REASONS["transient"], may_have_arrived=True) from None
        if not result.success:
            error_text = str(result.error).lower()
            reason = _REASONS.get(
                result.error_kind or classify_send_error(None, error_text), "it was refused"
            )
            raise SendFailed(reason, may_have_arrived="timed out" in error_text or "timeout" in error_text)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run a reply on the loop, from any thread, without waiting for it. A flood goes unanswered."""

        def start() -> None:
            if len(self._tasks) >= _MOST_TASKS:
                work.close()
                return
            self._tasks.add(task := self._loop.create_task(work))
            task.add_done_callback(self._tasks.discard)

        self._loop.call_soon_threadsafe(start)


def _chat(address: str) -> str:
    return address.partition(":")[2]


async def _upload(adapter: Adapter, chat_id: str, path: Path) -> SendResult:
    from gateway.platforms import base

    # A photo is shown and a voice note is played, where the platform can.
    ways = (*_WAYS_TO_SEND.get(path.suffix, ()), "send_document")
    way = next(
        (w for w in ways if getattr(type(adapter), w) is not getattr(base.BasePlatformAdapter, w)), None
    )
    if not way:
        raise TakesNoFiles("the chat takes no files")

    # When an upload fails, Hermes sends a notice instead, and reports the notice's success as the file's.
    async def fail_instead(
        send_notice: Callable[..., Awaitable[object]], *args: object, **kwargs: object
    ) -> object:
        return base.SendResult(success=False) if str(path) in args else await send_notice(*args, **kwargs)

    undo = wrap(adapter, "_send_media_fallback_notice", fail_instead)
    try:
        named = {"file_name": path.name} if way == "send_document" else {}
        send: Callable[..., Awaitable[SendResult]] = getattr(adapter, way)
        return await send(chat_id, str(path), metadata=mark_confidential(), **named)
    finally:
        undo()


def hermes_send(address: str, text: str) -> Json:
    from tools.environments.local import served_profile_child_env

    try:
        done = subprocess.run(
            [sys.executable, "-m", "hermes_cli.main", "send", "--to", address, "--json"],
            input=text,
            env={
                **served_profile_child_env(target_home=hermes_home(), inherit_credentials=True),
                "PYTHONUTF8": "1",
                CONFIDENTIAL_SEND: "1",
            },
            capture_output=True,
            encoding="utf-8",
            timeout=_PATIENCE,
        )
    except subprocess.TimeoutExpired:
        raise SendFailed("`hermes send` did not answer", may_have_arrived=True) from None
    with suppress(ValueError):
        result: Json = json.loads(done.stdout[done.stdout.index("{") :])
        if result.get("success") and not result.get("skipped"):
            return result
    raise SendFailed(f"{platform_of(address)} is not connected, and `hermes send` failed")
