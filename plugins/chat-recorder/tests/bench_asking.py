"""Reading a week and forgetting a phrase at 20,000 and at 200,000 messages, and forgetting a fifth of those.

``python tests/bench_asking.py`` exits with 1 on a missed target. Times are CPU times.
"""

import contextlib
import io
import random
import statistics
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from hermes_recorder._shared.forgetting.sought import Words
from hermes_recorder.forgetting import shell
from hermes_recorder.forgetting.keeper import VaultKeeper
from hermes_recorder.forgetting.plan import Wish
from hermes_recorder.messages import Chat, Message
from hermes_recorder.search import answers
from hermes_recorder.search.catalog import Catalog
from hermes_recorder.search.directory import View
from hermes_recorder.search.filters import Filters
from hermes_recorder.vault import Vault, sections

CHATS, A_DAY, ROUNDS = 10, 25, 5
PEOPLE = ("Ada", "Ben", "Ines", "Joe", "Mia")
END, VIEW = datetime(2026, 3, 1, 8, tzinfo=UTC), View(("telegram:0",))


def fill(root, messages):
    """Each of five people writes a fifth of every note."""
    chance = random.Random(1)
    words = ["".join(chance.choices("bcdfglmnprtaeiou", k=6)) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(CHATS):
        chat = Chat("telegram", f"-{number + 1}", f"Chat {number}")
        (folder := root / f"telegram/Chat-{number}").mkdir(parents=True)
        for ago in range(messages // CHATS // A_DAY):
            day = END - timedelta(ago)
            parts = [sections.frontmatter(chat, f"{day:%Y-%m-%d}")]
            for n in range(A_DAY):
                text = " ".join(chance.choices(words, cum_weights=weights, k=12))
                text += f" secret{ago}" * (not number and not n and 20 <= ago < 20 + ROUNDS)
                message = Message(
                    chat, f"{ago}-{n}", day + timedelta(minutes=n), "text", text, str(n % 5), PEOPLE[n % 5]
                )
                parts.append(sections.render(message, sections.block_id_of(message), stage="received"))
            (folder / f"{day:%Y-%m-%d}.md").write_text("".join(parts))


def timed(work):
    """The time until it returns, and the time with the threads that it has started."""
    began, all_began = time.thread_time(), time.process_time()
    work()
    own = time.thread_time() - began
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    return own, time.process_time() - all_began


def measure(folder, messages):
    root, data = folder / "vault", folder / "data"
    fill(root, messages)
    data.mkdir()
    indexing, _ = timed(Catalog(root, data, UTC).rebuild)
    catalog, vault = Catalog(root, data, UTC, delegate=lambda: None), Vault(root, data=data)
    week = Filters("Chat 3", since=(END - timedelta(6)).timestamp())
    keeper = VaultKeeper(vault, catalog, VIEW.owners, lambda _: None)

    def read():
        assert answers.read(catalog, week, VIEW, 0)["shown"] == 7 * A_DAY

    def forget(sought):
        [trace] = keeper.find(sought)
        keeper.forget(sought, [trace.key])

    reads = [timed(read)[0] for _ in range(ROUNDS)]
    forgets = [timed(lambda n=n: forget(Words(f"secret{20 + n}"))) for n in range(ROUNDS)]
    with contextlib.redirect_stdout(io.StringIO()):
        fifth, _ = timed(
            lambda: shell.forget(vault, Wish(person="Ben"), Catalog(root, data, UTC), (), is_confirmed=True)
        )
    assert len(catalog.index) == messages * 4 // 5 - ROUNDS
    print(f"{messages:,} messages: forgetting a fifth takes {fifth:.1f} s, and indexing all {indexing:.1f} s")
    return [statistics.median(times) for times in (reads, *zip(*forgets, strict=True))]


def main():
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        few, many = measure(Path(small), 20_000), measure(Path(large), 200_000)
    names = ("Reading a week", "Forgetting a phrase, until the answer", "The same, with the work after it")
    for name, one, other in zip(names, few, many, strict=True):
        print(f"{name}: {one * 1000:.0f} ms and {other * 1000:.0f} ms, {other / one:.1f} times")
    return all(other < 2 * one for one, other in zip(few[:2], many[:2], strict=True))


if __name__ == "__main__":
    sys.exit(not main())
