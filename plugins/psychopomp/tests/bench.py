"""What the plugin costs Hermes, with a year of data and with ten. Exits non-zero on a missed target."""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from world import person, prepare

from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage.profile import Profile
from page import opening
from shared.testing.home import Home
from shared.tooling.hosts import selected_host

MEASURE = """
import asyncio, json, statistics, sys, time
sys.path[:0] = sys.argv[1:]
from hermes_psychopomp.platforms.inbound import Inbound
from hermes_psychopomp.hooks import Turns, mask_codes
from plain_adapter import PlainAdapter

TEXT = "Could you look at the notes from Tuesday and tell me what is left to do? " * 3

async def median_ms(work, times=2000):
    samples = []
    for _ in range(times):
        began = time.thread_time()
        await work()
        samples.append(time.thread_time() - began)
    return statistics.median(samples) * 1000

async def main():
    inbound, adapter, turns = Inbound(), PlainAdapter(), Turns()
    inbound.attach(None, adapter)

    def message_from(user):
        event = adapter.event(user, TEXT)
        async def deliver():
            await adapter.handle_message(event)
            mask_codes(event)
        return deliver

    async def turn():
        turns.before(platform="cli", user_message=TEXT)

    async def idle_ms(seconds=60):
        await asyncio.sleep(3)
        began = time.process_time()
        await asyncio.sleep(seconds)
        return (time.process_time() - began) * 1000 / seconds

    print(json.dumps({
        "a message from the owner": await median_ms(message_from("ada")),
        "from a housemate": await median_ms(message_from("ben")),
        "from a witness who lives here": await median_ms(message_from("leo")),
        "a turn at the terminal": await median_ms(turn),
        "an idle second": await idle_ms(),
    }))

asyncio.run(main())
"""


def measure(years):
    with tempfile.TemporaryDirectory() as root:
        home = Home(selected_host(), Path(root))
        prepare(
            folder := home.data_dir("psychopomp"), person("signal", "leo"), person("signal", "ada"), days=0
        )
        service = Service(Profile(folder, Settings()), "the benchmark")
        for _ in range(52 * years):
            service.write_page("A week", "We walked, and talked, and ate. " * 50)
        for number in range(5 * years):
            service.seal(f"Friend {number}", "Thank you for everything. " * 200)
        tests = Path(__file__).resolve().parent
        return json.loads(home.python(MEASURE, str(tests), str(tests.parent)))


def main():
    with ThreadPoolExecutor() as pool:
        one, ten = pool.map(measure, (1, 10))
    print(f"{'CPU ms':<30}{'1 year':>8}{'10 years':>10}{'target':>8}")
    targets = dict.fromkeys(one, 0.2) | {"a turn at the terminal": 0.35, "an idle second": 1}
    for name, target in targets.items():
        print(f"{name:<30}{one[name]:>8.3f}{ten[name]:>10.3f}{target:>8}")
    return int(any(max(one[name], ten[name]) > target for name, target in targets.items()))


if __name__ == "__main__":
    sys.exit(main() | opening.main())
