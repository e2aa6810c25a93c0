"""Measures one recorder as a black box, in a process of its own. ``bench_writing.py`` runs it."""

import asyncio
import ctypes
import importlib
import inspect
import itertools
import json
import os
import re
import statistics
import sys
import time
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

SETUP = json.loads(sys.argv[1])
sys.path.append(SETUP["path"])

import psutil  # noqa: E402
from gateway.config import Platform, PlatformConfig  # noqa: E402
from gateway.platforms.base import BasePlatformAdapter  # noqa: E402
from gateway.platforms.event import MessageEvent, MessageType  # noqa: E402
from gateway.session import SessionSource  # noqa: E402
from hermes_cli.plugins import discover_plugins  # noqa: E402

VAULT = Path(SETUP["vault"])
SAMPLES = 100
TICK = 0.005
SCHEDULE = os.open("/proc/thread-self/schedstat", os.O_RDONLY)
LIBC = ctypes.PyDLL(None)  # Its calls keep the GIL, so reading the figures adds no wait of its own.
ids = itertools.count(1_000_000)


class Context:
    def __init__(self):
        self.hooks, self.factories = defaultdict(list), {}

    def register_hook(self, name, hook):
        self.hooks[name].append(hook)

    def register_platform_handler(self, platform, factory):
        self.factories[platform] = factory

    def __getattr__(self, name):
        if not name.startswith(("register_", "on_")):
            raise AttributeError(name)
        return lambda *_, **__: None


class Gateway:
    """The guard wraps these methods, and nothing here calls them."""

    _expand_inbound_context_references = _prepare_inbound_message_text = _check_slash_access = print

    def __init__(self):
        self.adapters = {}


class Adapter(BasePlatformAdapter):
    """All that a gateway does with a message, as far as a recorder can tell."""

    def __init__(self, context):
        super().__init__(PlatformConfig(), Platform.SIGNAL)
        self.hooks, self.gateway = context.hooks["pre_gateway_dispatch"], Gateway()

    async def handle_message(self, event):
        for hook in self.hooks:
            result = hook(event=event, gateway=self.gateway, session_store=None)
            if inspect.isawaitable(result):
                await result

    async def connect(self, *_, **__):
        return {}

    disconnect = send = get_chat_info = connect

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
    figures = ctypes.create_string_buffer(64)
    LIBC.pread(SCHEDULE, figures, len(figures), ctypes.c_long(0))
    return int(figures.value.split()[1]) / 1e9


async def longest_stall(work):
    """In milliseconds. Each lap starts where the last one ended, so that no pause falls between two."""
    task, laps = asyncio.ensure_future(work), [time.perf_counter() - seconds_queued()]
    while not task.done():
        await asyncio.sleep(TICK)
        laps.append(time.perf_counter() - seconds_queued())
    await task
    return (max(end - start for start, end in itertools.pairwise(laps)) - TICK) * 1000


def bytes_written():
    return psutil.Process().io_counters().write_chars


def note_of(chat):
    return VAULT / f"signal/{chat}/2026-03-14.md"


def wait_for_transcript(note):
    for _ in range(240):
        time.sleep(0.25)
        with suppress(FileNotFoundError), note.open("rb") as file:
            file.seek(max(note.stat().st_size - 200, 0))
            if b"Three seconds" in file.read():
                return
    raise TimeoutError(f"no transcript in {note}")


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.002)


async def until_idle():
    before = -1
    while time.process_time() - before > 0.1:
        before = time.process_time()
        await asyncio.sleep(0.5)


async def measure_day(adapter, size):
    chat = f"day{size}"
    note = note_of(chat)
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
    written = bytes_written()
    times = [await send() for _ in range(SAMPLES)]
    written = bytes_written() - written
    stall, voice_written = await measure_voice(adapter, chat)
    return {
        "loop_ms": statistics.median(times) * 1000,
        "text": written / SAMPLES / len(section.encode()),
        "voice_bytes": voice_written,
        "stall_ms": stall,
    }


async def measure_voice(adapter, chat):
    """An audio file, which Hermes leaves for the recorder to have transcribed."""
    recording = VAULT.with_name(f"{chat}.ogg")
    recording.write_bytes(b"OggS")  # So short that its copies hardly count as written.
    voice = event(
        chat, "", message_type=MessageType.AUDIO, media_urls=[str(recording)], media_types=["audio/ogg"]
    )

    async def record():
        await adapter.handle_message(voice)
        await asyncio.to_thread(wait_for_transcript, note_of(chat))

    written = bytes_written()
    return await longest_stall(record()), bytes_written() - written


async def main():
    discover_plugins()  # As a gateway does when it starts. Otherwise the first transcription would.
    context = Context()
    importlib.import_module(SETUP["module"]).register(context)
    adapter = Adapter(context)
    if attach := context.factories.get("signal"):
        attach(None, adapter)
    start_up = await longest_stall(until_idle())
    idle = await longest_stall(asyncio.sleep(3))
    first, _ = await measure_voice(adapter, "first")
    voice_section = b"".join(note_of("first").read_bytes().partition(b"<!-- event:")[1:])
    days = [await measure_day(adapter, size) for size in SETUP["sizes"]]
    stalls = {"start_up_ms": start_up, "idle_ms": idle, "first_ms": first}
    print(json.dumps({"days": days, "voice_section": len(voice_section), **stalls}))


asyncio.run(main())
