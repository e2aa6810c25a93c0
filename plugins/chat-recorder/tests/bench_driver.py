"""Measures one recorder as a black box, in a process of its own. ``bench.py`` runs it."""

import asyncio
import importlib
import inspect
import itertools
import json
import re
import statistics
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

SETUP = json.loads(sys.argv[1])
sys.path.append(SETUP["path"])

import psutil  # noqa: E402
from gateway.config import Platform  # noqa: E402
from gateway.platforms.event import MessageEvent, MessageType  # noqa: E402
from gateway.session import SessionSource  # noqa: E402

VAULT = Path(SETUP["vault"])
SAMPLES = 100
ids = itertools.count(1_000_000)


class Context:
    def __init__(self):
        self.hooks, self.factories = defaultdict(list), {}

    def register_hook(self, name, hook):
        self.hooks[name].append(hook)

    def register_platform_handler(self, platform, factory):
        self.factories[platform] = factory

    def __getattr__(self, _):
        return lambda *_, **__: None


class Adapter:
    """All that a gateway does with a message, as far as a recorder can tell."""

    platform = Platform.SIGNAL

    def __init__(self, context):
        self.hooks = context.hooks["pre_gateway_dispatch"]

    async def handle_message(self, event):
        for hook in self.hooks:
            result = hook(event=event, gateway=SimpleNamespace(adapters={}), session_store=None)
            if inspect.isawaitable(result):
                await result

    def _is_sender_authorized(self, *_):
        return True


def event(chat, text="x" * 80, **fields):
    source = SessionSource(
        Platform.SIGNAL, f"id-{chat}", chat_name=chat, chat_type="group", user_id="1", user_name="Ada"
    )
    time = datetime(2026, 3, 14, 9, 14, tzinfo=UTC)
    return MessageEvent(text, source=source, message_id=str(next(ids)), timestamp=time, **fields)


def seconds_queued():
    """For how long other programs have kept this thread from a processor."""
    return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.002)


async def measure_day(adapter, size):
    chat = f"day{size}"
    note = VAULT / f"signal/{chat}/2026-03-14.md"
    await adapter.handle_message(first := event(chat))
    await until(lambda: note.exists() and note.stat().st_size)
    top, anchor, rest = note.read_text().partition("<!-- event:")
    section = anchor + rest
    copies = (
        re.sub(r"\^\w{12}", f"^{n:012}", section.replace(first.message_id, str(next(ids))))
        for n in range(size)
    )
    note.write_text(top + section + "".join(copies))

    async def send():
        message, length = event(chat), note.stat().st_size
        start = time.perf_counter()
        await adapter.handle_message(message)
        elapsed = time.perf_counter() - start
        await until(lambda: note.stat().st_size > length)
        return elapsed

    await send()
    written = psutil.Process().io_counters().write_chars
    times = [await send() for _ in range(SAMPLES)]
    written = psutil.Process().io_counters().write_chars - written
    return {"loop_ms": statistics.median(times) * 1000, "written": written / SAMPLES / len(section.encode())}


async def measure_stall(adapter, number):
    """An audio file, which Hermes leaves for the recorder to have transcribed."""
    recording, chat = VAULT.with_name(f"{number}.ogg"), f"voice{number}"
    recording.write_bytes(b"OggS" * 99)
    note = VAULT / f"signal/{chat}/2026-03-14.md"
    voice = event(
        chat, "", message_type=MessageType.AUDIO, media_urls=[str(recording)], media_types=["audio/ogg"]
    )
    handling, longest = asyncio.create_task(adapter.handle_message(voice)), 0.0
    async with asyncio.timeout(60):
        while not (note.exists() and "Three seconds" in note.read_text()):
            queued, start = seconds_queued(), time.perf_counter()
            await asyncio.sleep(0.005)
            late = time.perf_counter() - start - 0.005
            longest = max(longest, late - (seconds_queued() - queued))
    await handling
    return longest * 1000


async def main():
    context = Context()
    importlib.import_module(SETUP["module"]).register(context)
    adapter = Adapter(context)
    if attach := context.factories.get("signal"):
        attach(None, adapter)
    stalls = [await measure_stall(adapter, number) for number in range(3)]
    days = [await measure_day(adapter, size) for size in SETUP["sizes"]]
    print(json.dumps({"days": days, "stalls_ms": stalls}))


asyncio.run(main())
