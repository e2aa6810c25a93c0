"""What ``forget`` and ``repair`` do and print. Each returns its exit code."""

import time
from datetime import UTC, datetime, tzinfo

from .._shared.settings.parsers import SettingsError
from .._shared.text.dates import DateError, read_date
from ..media.processor import Read
from ..search import catalog
from ..vault import Vault
from ..vault.forgetting import Plan, Wish, sweep
from . import retries
from .state import live_state

_OUT_OF_REACH = """\
This cannot reach Hermes's own history, memory, logs and cached media (see `hermes sessions --help`), other
plugins' data, the chat platform, exports, backups, synced copies or a note that is open in an editor.
What other people and the agent said in their own words stays."""
_CHATS_LISTED = 20
_LONGEST_REPAIR_SECONDS = 900


def start_of(day: str, zone: tzinfo | None) -> datetime:
    """The start of a day, a month or a year."""
    try:
        today = datetime.now(zone).date()
        first, _ = read_date(day, today).days(today)
    except DateError as error:
        raise SettingsError(f"--before: {error}") from None
    return datetime(first.year, first.month, first.day, tzinfo=zone).astimezone(zone)


def forget(vault: Vault, wish: Wish, zone: tzinfo | None, *, is_confirmed: bool) -> int:
    plan = Plan(vault, wish)
    if not plan.days:
        if vault.root.is_dir():  # The notes may have been deleted by hand, or by a run that was killed.
            sweep(vault)
            _purge_index(vault, zone)
        print("Nothing in the vault matches. `hermes chat-recorder status` says where the vault is.")
        return 1
    _show(plan)
    if doubts := plan.doubts:
        print(f"That name fits more than one: {', '.join(doubts)}. To choose, give one of these ids instead.")
        if is_confirmed:
            print("Nothing was removed.")
            return 1
    if not (is_confirmed or _agrees()):
        print("Nothing was removed.")
        return 1
    plan.carry_out(datetime.now(UTC))
    _purge_index(vault, zone)
    print(f"Forgot {plan.messages.total():,} message(s). No history, import or repair will bring them back.")
    if not wish.before:
        print("New messages are still recorded, unless `exclude_chats` names their chat.")
    return 0


def _purge_index(vault: Vault, zone: tzinfo | None) -> None:
    if vault.data:
        catalog.purge(vault.root, vault.data, zone)


def _show(plan: Plan) -> None:
    print(
        f"This removes {plan.messages.total():,} message(s) from {min(plan.days)} to {max(plan.days)}, with "
        f"{plan.files:,} file(s), their edits, and the quotations of them:"
    )
    for address, count in plan.messages.most_common(_CHATS_LISTED):
        print(f"{count:>8,}  {plan.titles[address] or 'untitled'} ({address})")
    if (more := len(plan.messages) - _CHATS_LISTED) > 0:
        print(f"          and {more} more chat(s)")
    for account, names in sorted(plan.accounts.items()):
        print(f"Written by {', '.join(sorted(names))} ({':'.join(account)}).")
    print(_OUT_OF_REACH)


def _agrees() -> bool:
    try:
        return input("Forget them for good? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        print("\nThere was no answer. --yes skips the question.")
        return False


def repair(vault: Vault, limit: int, read: Read) -> int:
    if merged := vault.recover():
        print(f"Put back {merged} message(s) that stood only in a conflict copy.")
    failed = [
        (platform, retries.task_for(place, section, limit))
        for platform, place, section in retries.failed(vault.root)
    ]
    if not failed:
        print("No download, transcription or description needs to be run again.")
        return 0
    print(f"Trying {len(failed)} file(s) again…", flush=True)
    retries.run(vault, [task for _, task in failed if task.attachment.fetch], read)
    _ask_gateway(vault, {platform for platform, task in failed if not task.attachment.fetch})
    left = list(retries.failed(vault.root))
    print(f"Repaired {len(failed) - len(left)} of {len(failed)}.")
    for _, place, section in left:
        print(f"Still failing: {place.note.relative_to(vault.root)}, message {section.id}")
    return int(bool(left))


def _ask_gateway(vault: Vault, platforms: set[str]) -> None:
    """Only the gateway's connection to a platform can download from it."""
    if not (data := vault.data):
        return
    deadline, requests = (
        time.monotonic() + _LONGEST_REPAIR_SECONDS,
        {name: retries.request_for(data, name) for name in platforms},
    )
    for request in requests.values():
        request.touch(0o600)
    while time.monotonic() < deadline:
        connected = (live_state(data) or {}).get("capture", {})
        if not any(request.exists() for name, request in requests.items() if name in connected):
            break
        time.sleep(0.25)
    if waiting := sorted(name for name, request in requests.items() if request.exists()):
        print(f"The gateway will download from {', '.join(waiting)} as soon as it can. It has to be running.")
