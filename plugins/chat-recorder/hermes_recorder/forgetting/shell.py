"""What ``hermes chat-recorder forget`` does and prints."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from rich.console import Console
from rich.progress import track

from .._shared.settings.parsers import SettingsError
from ..search.catalog import Catalog
from ..search.filters import Filters, SearchError
from ..search.showing import harmless
from ..text import plurals
from ..vault import Vault
from .plan import Plan, Wish

_OUT_OF_REACH = """\
This cannot reach Hermes's own history and memory or other plugins' data, where /forget WORDS can, nor logs,
cached media, the chat platform, exports, backups, synced copies or a note that is open in an editor.
What other people and the agent said in their own words stays."""
_CHATS_LISTED = 20
_WORTH_A_BAR = 400


def start_of(day: str, zone: tzinfo | None) -> datetime:
    """The start of a day, a month or a year."""
    try:
        start = Filters.typed("", "", day, "", datetime.now(zone)).since
    except SearchError as error:
        raise SettingsError(f"--before: {error}") from None
    return (
        datetime.fromtimestamp(start or 0, zone)
        .astimezone(zone)
        .replace(hour=0, minute=0, second=0, microsecond=0)
    )


def forget(vault: Vault, wish: Wish, catalog: Catalog, owners: Iterable[str], *, is_confirmed: bool) -> int:
    plan = Plan(vault, wish, owners, _track)
    if not plan.days:
        if vault.root.is_dir():  # The notes may have been deleted by hand, or by a run that was killed.
            with vault.lock():
                vault.journals.keep_only(filter(Path.exists, vault.journals.notes()))
            catalog.purge()
        print("Nothing in the vault matches. `hermes chat-recorder chats` lists its chats and people.")
        return 1
    print(*map(harmless, _described(plan)), sep="\n")
    if doubts := plan.doubts:
        print(f"That name fits more than one: {', '.join(doubts)}. To choose, give one of these ids instead.")
    if (doubts and is_confirmed) or not (is_confirmed or _agrees()):
        print("Nothing was removed.")
        return 1
    plan.carry_out(datetime.now(UTC), catalog)
    messages = plurals.counted(plan.messages.total(), "message")
    print(f"Forgot {messages}. No history, import or repair will undo that.")
    if not wish.before:
        print("New messages are still recorded, unless `exclude_chats` names their chat.")
    return 0


def _track(paths: Collection[Path], step: str) -> Iterable[Path]:
    console = Console(stderr=True)
    if len(paths) < _WORTH_A_BAR:
        return paths
    if not console.is_terminal:
        console.print(f"{step}: {len(paths):,} notes…")
    return track(paths, step, len(paths), console=console, transient=True, disable=not console.is_terminal)


def _described(plan: Plan) -> Iterable[str]:
    yield (
        f"This removes {plurals.counted(plan.messages.total(), 'message')} "
        f"from {min(plan.days)} to {max(plan.days)}, with "
        f"{plurals.counted(plan.files, 'file')}, their edits, and the quotations of them:"
    )
    for address, count in plan.messages.most_common(_CHATS_LISTED):
        yield f"{count:>8,}  {plan.titles[address] or 'untitled'} ({address})"
    if (more := len(plan.messages) - _CHATS_LISTED) > 0:
        yield f"          and {plurals.counted(more, 'more chat')}"
    yield from (f"Written by {person}." for person in plan.persons)
    yield from (f"This stays: {each}." for each in plan.remaining())
    yield _OUT_OF_REACH


def _agrees() -> bool:
    try:
        return input("Forget them for good? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        print("\nThere was no answer. --yes skips the question.")
        return False
