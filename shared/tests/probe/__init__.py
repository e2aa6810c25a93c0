"""``/probe`` describes the gateway's threads and wrappers. ``/probe time`` starts to time the plugins' code.

Each later ``/probe`` also gives the CPU time that the plugins have taken since the one before.
"""

import functools
import gc
import inspect
import json
import threading
import time
import types
from collections import Counter

from hermes_cli.plugins import get_plugin_manager
from hermes_constants import get_hermes_home

PROVIDER_CALLS = ("on_turn_start", "prefetch", "sync_turn")


def chain_of(method):
    while inspect.isfunction(method) and hasattr(method, "__wrapped__"):
        yield method
        method = method.__wrapped__


def wrappers_on(instance):
    chains = {name: list(chain_of(value)) for name, value in vars(instance).items()}
    return {name: chain for name, chain in chains.items() if chain}


class Stopwatch:
    """Adds up CPU time on the calling thread, which leaves out waits and other tasks."""

    def __init__(self):
        self.milliseconds = Counter()

    def run(self, label, sign, work, *args, **kwargs):
        began = time.thread_time()
        try:
            return work(*args, **kwargs)
        finally:
            self.milliseconds[label] += sign * (time.thread_time() - began) * 1000

    @types.coroutine
    def steps(self, label, sign, coroutine):
        resume, value = coroutine.send, None
        while True:
            try:
                awaited = self.run(label, sign, resume, value)
            except StopIteration as end:
                return end.value
            try:
                resume, value = coroutine.send, (yield awaited)
            except BaseException as error:
                resume, value = coroutine.throw, error

    def around(self, label, function, sign=1):
        async def timed_async(*args, **kwargs):
            return await self.steps(label, sign, function(*args, **kwargs))

        def timed(*args, **kwargs):
            return self.run(label, sign, function, *args, **kwargs)

        return functools.wraps(function)(timed_async if inspect.iscoroutinefunction(function) else timed)


def start_timing(stopwatch, native, adapter):
    for callbacks in get_plugin_manager()._hooks.values():
        callbacks[:] = [stopwatch.around("hooks", callback) for callback in callbacks]
    for provider in (found for found in gc.get_objects() if type(found).__name__ == "BilincProvider"):
        for name in PROVIDER_CALLS:
            label = "after the reply" if name == "sync_turn" else "hooks"
            setattr(provider, name, stopwatch.around(label, getattr(provider, name)))
    for instance in (adapter, adapter.gateway_runner):
        for name, chain in wrappers_on(instance).items():
            chain[-1].__wrapped__ = stopwatch.around("adapter", chain[-1].__wrapped__, sign=-1)
            setattr(instance, name, stopwatch.around("adapter", chain[0]))
    for group, handlers in native.handlers.items():
        for handler in handlers if group < -1 else ():
            # chat-recorder's handler does its work while it is asked whether it matches.
            name = "callback" if handler.callback else "check_update"
            setattr(handler, name, stopwatch.around("adapter", getattr(handler, name)))


def register(ctx):
    stopwatch = Stopwatch()

    async def probe(words):
        adapter = next(found for found in gc.get_objects() if type(found).__name__ == "TelegramAdapter")
        if words == "time":
            start_timing(stopwatch, adapter._app, adapter)
        seen = {
            "load_order": [name for name, plugin in get_plugin_manager()._plugins.items() if plugin.enabled],
            "threads": Counter(thread.name for thread in threading.enumerate()),
            "wrappers": {name: len(chain) for name, chain in wrappers_on(adapter).items()},
            "handlers": sum(map(len, adapter._app.handlers.values())),
            "milliseconds": dict(stopwatch.milliseconds),
        }
        stopwatch.milliseconds.clear()
        (get_hermes_home() / "probe.json").write_text(json.dumps(seen))
        return "Probed."

    ctx.register_command("probe", probe, args_hint="[time]")
