"""What the recorder asks of Hermes: speech to text, vision, and facts about the running turn."""

import asyncio
import base64
import importlib
import json
import logging
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ._shared.hermes.host import hermes_home
from ._shared.hermes.protocols import Adapter
from ._shared.privacy.redact import redact
from ._shared.settings.config import config_value
from ._shared.storage.database import read_only
from .media.prompts import FAILED
from .messages import Words, privacy

_BASE, _GATEWAY = "gateway.platforms.base:BasePlatformAdapter", "gateway.run:GatewayRunner"
PRIVATE_NAMES = {
    f"{_BASE}._is_sender_authorized": "no file is copied, and Hermes's notices are withheld",
    f"{_BASE}._enqueue_text_event": "texts sent in quick succession may be recorded as one",
    f"{_GATEWAY}._transcribe_one_clip": "voice notes are transcribed twice, and later",
    f"{_GATEWAY}._enrich_inbound_images": "images are described twice, and later",
    f"{_GATEWAY}._startup_restore_in_progress": "a file sent during a start may be read twice",
    "plugins.platforms.telegram.adapter:TelegramAdapter._should_process_message": (
        "the files of unaddressed Telegram messages wait half an hour to be read"
    ),
    "gateway.delivery_ledger:_db_path": "a kill can lose the reply that has just been sent",
    "tools.send_message_tool:_send_to_platform": "what `hermes send` sends is not recorded",
}

_PROMPT = (
    "Describe this image in two to four sentences. If it shows any text, then write a line that says only "
    "TEXT: and copy that text exactly below it."
)
_OCR_MARKER = re.compile(r"^\W*TEXT:\W*?(?:$| )", re.MULTILINE)


def is_silence(response: str) -> bool:
    """Whether the agent chose not to answer."""
    from gateway.response_filters import is_intentional_silence_response

    return bool(is_intentional_silence_response(response))


def delivered_replies(adapter: Adapter, pids: list[int], since: float, until: float) -> list[sqlite3.Row]:
    """An adapter's rows in Hermes's delivery ledger. That holds no command's output, and no plugin's send."""
    try:
        from gateway.delivery_ledger import _db_path

        with read_only(_db_path()) as db:
            db.row_factory = sqlite3.Row
            rows = db.execute(
                "SELECT * FROM delivery_obligations WHERE state = 'delivered' AND platform = ? "
                "AND adapter_profile = ? AND updated_at BETWEEN ? AND ? ORDER BY updated_at",
                (adapter.platform.value, getattr(adapter, "_owner_profile", None) or "default", since, until),
            )
            return [row for row in rows if row["owner_pid"] in pids]
    except (ImportError, sqlite3.Error) as error:
        if "no such table" not in str(error):  # Hermes makes it with its first reply.
            logging.getLogger(__name__).warning("A reply from just before a kill may be missing: %s", error)
        return []


def asking_message() -> tuple[str, str]:
    """The address of the chat that this turn answers, and the id of its message."""
    from gateway.session_context import get_session_env

    platform, chat, message = (
        get_session_env(f"HERMES_SESSION_{name}") for name in ("PLATFORM", "CHAT_ID", "MESSAGE_ID")
    )
    return f"{platform}:{chat}", message


def start_command(*arguments: str, output: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
    """Run ``hermes ARGUMENTS`` for the active profile, without waiting for it."""
    return subprocess.Popen(
        [sys.executable, "-m", "hermes_cli.main", *arguments],
        env={**os.environ, "HERMES_HOME": str(hermes_home())},
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=subprocess.STDOUT,
    )


def warm_up() -> None:
    """Import the speech client. That can set off a full garbage collection, which pauses every thread."""
    with suppress(Exception):  # The first transcription says what is wrong.
        if config_value("stt", "enabled") is not False:
            importlib.import_module("openai")  # First, in case another thread is halfway through it.
            importlib.import_module("openai.resources")


async def read_words(kind: str, name: str, content: bytes) -> Words:
    """Have Hermes transcribe a recording or describe an image."""
    try:
        if kind == "voice":
            return await asyncio.to_thread(_transcribe, Path(name).suffix or ".ogg", content)
        return await _describe(content)
    except Exception as error:
        return Words(failure=privacy.reason_for(error))


def _transcribe(extension: str, content: bytes) -> Words:
    from tools.transcription_tools import transcribe_audio

    with TemporaryDirectory() as folder:
        # Telegram's name for Ogg is one that Hermes does not accept.
        recording = Path(folder, "recording" + (".ogg" if extension == ".oga" else extension))
        recording.write_bytes(content)
        result = transcribe_audio(str(recording))
    return Words(str(result.get("transcript") or "")) if result.get("success") else _failure(result)


async def _describe(content: bytes) -> Words:
    from tools.vision_tools import vision_analyze_tool

    # With a sandboxed terminal Hermes reads no path outside its cache. It finds the real type by itself.
    address = f"data:image/jpeg;base64,{base64.b64encode(content).decode()}"
    result = json.loads(await vision_analyze_tool(image_url=address, user_prompt=_PROMPT))
    if not result.get("success"):
        return _failure(result)
    return Words(*_OCR_MARKER.split(str(result.get("analysis") or ""), maxsplit=1))


def _failure(result: dict[str, object]) -> Words:
    return Words(failure=redact(str(result.get("error") or FAILED.failure)))
