"""What ``repair`` does and prints."""

import time

from ..media.processor import Read
from ..text import plurals
from ..vault import Vault
from . import retries
from .state import live_state

_LONGEST_REPAIR_SECONDS = 900


def repair(vault: Vault, limit: int, read: Read) -> int:
    if merged := vault.recover():
        print(f"Put back {plurals.counted(merged, 'message')} that stood only in a conflict copy.")
    failed = [
        (platform, retries.task_for(place, section, limit))
        for platform, place, section in retries.failed(vault.root)
    ]
    if not failed:
        print("No download, transcription or description needs to be run again.")
        return 0
    print(f"Trying {plurals.counted(len(failed), 'file')} again…", flush=True)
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
