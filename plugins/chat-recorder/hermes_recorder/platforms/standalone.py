"""Recording what `hermes send` sends, in its own process: no gateway sees it, and no hook tells of it."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from enum import Enum
from typing import Any

from .. import PLUGIN_ID, host
from .._shared.hermes.adapters import wrap
from .._shared.hermes.failures import never_raises
from .._shared.hermes.host import data_dir
from .._shared.hermes.protocols import Json, Undo
from .._shared.privacy.markers import CONFIDENTIAL_SEND
from ..messages import Chat, Message, now
from ..recording.intake import Intake
from ..recording.rules import Rules
from . import events

_SECONDS_TO_WRITE = 20


def observe(settings: Callable[[], Rules]) -> Undo:
    async def around(
        send: Callable[..., Awaitable[Json]],
        platform: Enum,
        config: object,
        chat_id: str,
        text: str,
        **options: Any,
    ) -> Json:
        result = await send(platform, config, chat_id, text, **options)
        if isinstance(result, dict) and result.get("success") and not os.environ.get(CONFIDENTIAL_SEND):
            time, thread = now(), str(options.get("thread_id") or "")
            sent_id = str(result.get("message_id") or f"out:{time.isoformat()}")
            message = Message(
                Chat(platform.value, str(chat_id)),
                sent_id,
                time,
                "reply",
                text,
                thread=thread,
                is_unique=True,
            )
            files = [events.local_file(path) for path, _ in options.get("media_files") or ()]
            further = (replace(message, text="", attachment=file) for file in files[1:])
            await asyncio.to_thread(
                never_raises(record, "Recording what was sent"),
                replace(message, attachment=next(iter(files), None)),
                *further,
            )
        return result

    def record(*messages: Message) -> None:
        intake = Intake(settings, None, host.read_words, data_dir(PLUGIN_ID))
        for message in messages:
            intake.admit(message)
        intake.flush(_SECONDS_TO_WRITE)
        intake.files.wait(_SECONDS_TO_WRITE)
        intake.close()

    return wrap(sys.modules["tools.send_message_tool"], "_send_to_platform", around)
