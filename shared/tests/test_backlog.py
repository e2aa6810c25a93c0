"""The tap on Telegram's updates, between the stand-in and a caller that polls as Hermes's library does."""

import asyncio
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest

from shared.runtime.platforms import backlog
from shared.testing.telegram import Telegram


class Bot:
    def __init__(self, telegram, adapter):
        self.address, self.adapter = f"{telegram.url}/bot{telegram.token}", adapter
        self.client = httpx.Client(trust_env=False, verify=False)

    async def call(self, method, **params):
        return self.client.post(f"{self.address}/{method}", json=params).json()["result"]

    async def delete_webhook(self, **params):
        await self.call("deleteWebhook", **params)

    async def set_webhook(self, **params):
        await self.call("setWebhook", **params)

    async def get_updates(self, **params):
        found = await self.call("getUpdates", **params | {"timeout": 0})
        self.adapter._updates_received_total += len(found)
        return [
            SimpleNamespace(
                update_id=each["update_id"],
                text=each["message"]["text"],
                message=SimpleNamespace(
                    edit_date=None, date=datetime.fromtimestamp(each["message"]["date"], UTC)
                ),
            )
            for each in found
        ]


class Poller:
    def __init__(self, telegram):
        self.telegram, self.adapter = telegram, SimpleNamespace(_updates_received_total=0)
        self.updater = SimpleNamespace(bot=Bot(telegram, self.adapter))
        self.offset, self.handled = 0, []

    def reader(self, name, saving=None):
        seen = []

        def read(updates, is_backlog):
            seen.extend((update.text, is_backlog) for update in updates)
            return saving

        return seen, backlog.read_updates(self, self.adapter, name, read)

    async def poll(self, times=1):
        for _ in range(times):
            for update in await self.updater.bot.get_updates(offset=self.offset, timeout=10):
                self.handled.append(update.text)
                self.offset = update.update_id + 1


@pytest.fixture
def hermes(monkeypatch):
    monkeypatch.setattr(backlog, "_PAUSE_SECONDS", 0.001)
    with Telegram() as telegram:
        yield Poller(telegram)


def test_the_stand_in_drops_a_backlog_when_asked_and_otherwise_repeats_it(hermes):
    async def play(bot):
        hermes.telegram.say("early")
        [first], [again] = await bot.get_updates(offset=0), await bot.get_updates(offset=0)
        await bot.delete_webhook(drop_pending_updates=True)
        hermes.telegram.say("late")
        [later] = await bot.get_updates(offset=0)
        assert (again.update_id, later.update_id, later.text) == (
            first.update_id,
            first.update_id + 1,
            "late",
        )

    asyncio.run(play(hermes.updater.bot))


@pytest.mark.parametrize("size", [0, 3, 100, 250])
def test_every_reader_gets_the_backlog_and_hermes_gets_only_what_follows(hermes, size):
    async def play():
        (first, _), (second, _) = hermes.reader("first"), hermes.reader("second")
        for number in range(size):
            hermes.telegram.say(str(number))
        await hermes.updater.bot.delete_webhook(drop_pending_updates=True)
        await hermes.poll()
        hermes.telegram.say("new", date=int(time.time()) + 1)
        await hermes.poll(5)
        assert first == second == [*((str(number), True) for number in range(size)), ("new", False)]

    asyncio.run(play())
    assert (hermes.handled, hermes.telegram.undelivered) == (["new"], 0)
    assert hermes.adapter._updates_received_total == 1


def test_a_backlog_is_read_before_a_webhook_is_set(hermes):
    async def play():
        seen, _ = hermes.reader("reader")
        hermes.telegram.say("early")
        await hermes.updater.bot.delete_webhook(drop_pending_updates=True)
        await hermes.updater.bot.set_webhook(url="x", drop_pending_updates=True)
        assert (seen, hermes.telegram.undelivered) == ([("early", True)], 0)

    asyncio.run(play())


def test_hermes_gets_each_update_once_while_it_waits_to_be_saved(hermes):
    async def play():
        saving = asyncio.Future()
        seen, _ = hermes.reader("slow", saving)
        for text in "ab":
            hermes.telegram.say(text)
            await hermes.poll(2)
        assert (hermes.handled, len(seen), hermes.telegram.undelivered) == (["a", "b"], 2, 2)
        saving.set_result(None)
        await hermes.poll(2)
        assert (hermes.handled, hermes.telegram.undelivered) == (["a", "b"], 0)

    asyncio.run(play())


def test_what_is_not_saved_is_not_acknowledged_by_waiting_or_by_a_stop(hermes, monkeypatch):
    monkeypatch.setattr(backlog, "_LONGEST_WAIT_SECONDS", 0)
    monkeypatch.setattr(backlog, "_SECONDS_BEFORE_A_STOP", 0)

    async def play():
        hermes.reader("without a disk", asyncio.Future())
        hermes.adapter._polling_pending_stuck_count = 1
        for number in range(20):
            hermes.telegram.say(str(number))
            await hermes.poll()
            assert hermes.handled[-1] == str(number)
        await hermes.updater.bot.get_updates(offset=hermes.offset, timeout=0)

    asyncio.run(play())
    assert (hermes.telegram.undelivered, hermes.adapter._polling_pending_stuck_count) == (20, 0)


def test_a_reader_that_hangs_or_fails_holds_up_nothing_for_long(hermes, monkeypatch):
    monkeypatch.setattr(backlog, "_LONGEST_WAIT_SECONDS", 0.05)

    async def play():
        hermes.reader("hung", asyncio.Future())
        backlog.read_updates(hermes, hermes.adapter, "broken", lambda *_: 1 / 0)
        for number in range(250):
            hermes.telegram.say(str(number))
        await hermes.poll(4)

    asyncio.run(play())
    assert (len(hermes.handled), hermes.telegram.undelivered) == (250, 0)


def test_a_reloaded_reader_gets_what_came_meanwhile(hermes):
    async def play():
        before, undo = hermes.reader("reader")
        undo()
        hermes.telegram.say("meanwhile")
        await hermes.poll(2)
        assert (hermes.handled, hermes.telegram.undelivered) == (["meanwhile"], 1)
        after, _ = hermes.reader("reader")
        await hermes.poll(3)
        assert (before, after, hermes.telegram.undelivered) == ([], [("meanwhile", False)], 0)

    asyncio.run(play())
