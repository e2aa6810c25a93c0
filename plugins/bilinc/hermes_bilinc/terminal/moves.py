"""``hermes bilinc connect``, ``disconnect`` and ``import``: what each says and asks."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from .._shared.extras.installing import agrees
from ..memories.errors import BilincError, Refused
from ..memories.spaces import CAPTURED, HOUSEHOLD, MIRRORED, Space, profile_of
from ..stores import exports, moving
from ..stores.choice import ChoiceFile
from ..stores.hosted import HostedStore
from ..stores.local import LocalStore
from ..stores.memory_file import PROFILE, Record
from ..stores.upload import Outcome, Uploader
from .report import memories, print_lines

_TAKEN_AT_ONCE = 1000
"""A running Hermes cannot write meanwhile."""
_KINDS = {"owner": "yours", "person": "other people's", "group": "of groups", HOUSEHOLD: "the household's"}


def connect(local: LocalStore, hosted: HostedStore, choice: ChoiceFile, *, is_agreed: bool) -> int:
    local.follow_files("")
    uploader = Uploader(local.file, hosted.connection.api, hosted.profile)
    if uploader.cost:
        print_lines(_offer(uploader, hosted))
        print("Bilinc dates them today. Their true dates stay in memories.db, and return with `disconnect`.")
        if not (is_agreed or agrees()):
            raise Refused("nothing was uploaded. `--yes` agrees without asking")
    with _resumable("The memories are still used from this machine"), _progress(uploader.cost) as progress:
        outcome = moving.connect(local, hosted, choice, uploader, progress)
    print_lines(_remarks(outcome))
    if outcome.refused:
        raise Refused(
            "the memories are still used from this machine. Revise or forget those, and run it again"
        )
    with suppress(BilincError):
        hosted.refresher.update(in_full=True)
    print(f"The memories now live in Bilinc. Uploaded: {memories(len(outcome.sent))}.")
    return 0


def disconnect(hosted: HostedStore, local: LocalStore, choice: ChoiceFile, *, from_copy: bool) -> int:
    if from_copy and not hosted.refreshed():
        print("The local copy was never filled, so it may lack some of what Bilinc holds.")
    way_out = "The memories are still used from Bilinc. `disconnect --from-copy` does without it"
    with _resumable(way_out), _progress(hosted.copy.count_listed()) as progress:
        moving.disconnect(hosted, local, choice, progress, from_copy=from_copy)
    print(f"The memories now live on this machine: {memories(local.file.size())} in {local.file.path}.")
    print("Nothing more is sent. What Bilinc holds stays there until you delete it.")
    return 0


def import_file(store: LocalStore | HostedStore, path: Path, source: str | None, *, is_agreed: bool) -> int:
    export = exports.read(path)
    found = exports.profiles_in(export)
    source = source or export.profile or (store.profile if store.profile in found else None)
    if (source is None and len(found) > 1) or (source and source != export.profile and source not in found):
        raise Refused(
            f"name a profile of that file with `--profile-id`. It holds: {', '.join(found) or 'none'}"
        )
    source = source or next(iter(found), PROFILE)
    staged = exports.staged(export, source, store.capture_seconds)
    if isinstance(store, LocalStore):
        outcome = _take_all(store, staged.records())
    else:
        uploader = Uploader(staged, store.connection.api, store.profile)
        if uploader.cost:
            print_lines(_offer(uploader, store))
            if not (is_agreed or agrees()):
                raise Refused("nothing was imported. `--yes` agrees without asking")
        with _resumable("Not all of it was imported"), _progress(uploader.cost) as progress:
            outcome = uploader.run(progress, lambda: True)
    store.upkeep.update(in_full=True)
    print_lines(_remarks(outcome))
    present = staged.size() - len(outcome.sent | set(outcome.refused))
    print(f"Imported {memories(len(outcome.sent))}." + f" Already here: {present:,}." * (present > 0))
    if others := sum(profile_of(entry.key) not in (None, source) for entry in export.memories):
        names = ", ".join(name for name in found if name != source)
        print_lines(
            [f"Left out: {memories(others)} of other profiles ({names}). `--profile-id` takes those."]
        )
    return int(bool(outcome.refused))


def _take_all(store: LocalStore, records: list[Record]) -> Outcome:
    outcome = Outcome()
    with _progress(len(records)) as progress:
        for start in range(0, len(records), _TAKEN_AT_ONCE):
            with store.journal.transaction():
                for record in records[start : start + _TAKEN_AT_ONCE]:
                    if key := moving.take(store.file, record):
                        outcome.sent.add(key)
                        outcome.renamed |= {record.key: key} if key != record.key else {}
                    progress()
            store.file.update_index()
    return outcome


def _offer(uploader: Uploader, hosted: HostedStore) -> Iterator[str]:
    api, kinds = hosted.connection.api, Counter(_kind(job.record.key) for job in uploader.jobs)
    yield f"This uploads {memories(len(uploader.jobs))} to {api.account.url}, with their history:"
    yield from (f"  {number:,} {kind}" for kind, number in kinds.most_common())
    if uploader.stale:
        yield f"It also forgets there what you have since forgotten here: {memories(len(uploader.stale))}."
    plan = api.plan()
    yield f"Each value in a history costs one credit: {uploader.cost:,} in all. Your plan: {plan}."
    if plan.credits is not None and plan.credits < uploader.cost:
        yield "That is too few. It will stop when they are spent, and can go on later."


def _kind(key: str) -> str:
    space = Space.holding(PROFILE, key) or Space(PROFILE)
    name = space.name(key) or ""
    if name.startswith((CAPTURED, MIRRORED)):
        return "captured from conversations" if name.startswith(CAPTURED) else "from the built-in memory"
    return _KINDS.get(space.label.partition("-")[0], "others")


def _remarks(outcome: Outcome) -> Iterator[str]:
    def named(key: str) -> str:
        return Space(PROFILE).name(key) or key

    yield from (
        f"{named(a)} held something else, so this one is now {named(b)}." for a, b in outcome.renamed.items()
    )
    yield from (f"Bilinc masked part of {named(key)}, which it took for a secret." for key in outcome.masked)
    yield from (f"{named(key)} was not uploaded: {why}." for key, why in outcome.refused.items())


@contextmanager
def _resumable(state: str) -> Iterator[None]:
    try:
        yield
    except (BilincError, KeyboardInterrupt) as error:
        raise Refused(f"{str(error) or 'stopped'}. {state}. Run it again to go on where it stopped") from None


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Moving", total=total)
        yield lambda: bar.advance(task)
