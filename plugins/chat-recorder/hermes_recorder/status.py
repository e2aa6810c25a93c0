"""``hermes chat-recorder status``, and what the gateway leaves for it to read."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import PLUGIN_ID, continuations, notes, sections, settings
from ._shared.files import write_atomically
from ._shared.host import data_dir
from ._shared.settings import SettingsError
from .writer import Writer

CAPTURES = {
    "native": "everything, including unaddressed lines and edits",
    "adapter": "all that the adapter passes on, also while the agent is busy, and all that it sends",
    "hooks": "hooks only, so no messages sent while the agent is busy, no notices, no sent files",
    "isolated": "hooks only, under plugins.isolation, and no media by default",
}
_VERSION = 1
_FAILURES_LISTED = 5


def _state_file() -> Path:
    return data_dir(PLUGIN_ID) / "status.json"


class Reporter:
    def __init__(self, capture: Mapping[str, str]) -> None:
        self._capture = capture
        self._published: dict[str, Any] = {}

    def publish(self, writer: Writer) -> None:
        state = {
            "version": _VERSION,
            "pid": os.getpid(),
            "capture": dict(self._capture),
            "outage": writer.outage.reason,
            "waiting": writer.waiting,
            "lost": writer.lost,
        }
        if state != self._published:
            write_atomically(_state_file(), json.dumps(state).encode())
            self._published = state


def _live_state() -> dict[str, Any] | None:
    import psutil

    with suppress(OSError, ValueError, KeyError, TypeError, psutil.Error):
        state: dict[str, Any] = json.loads(_state_file().read_bytes())
        process = psutil.Process(state["pid"])
        # A younger process has merely been given the same id.
        if process.create_time() <= _state_file().stat().st_mtime + 2 and process.status() != "zombie":
            return state
    return None


def print_status() -> int:
    """Returns 1 if something needs mending."""
    try:
        current = settings.load()
    except SettingsError as error:
        print(f"{error}\nA running gateway keeps new messages in memory until that is mended.")
        return 1
    state = _live_state()
    problems = list(_problems(current.root, state or {}))
    rows = [
        ("Vault", str(current.root)),
        ("Time zone", str(current.zone or "the system's")),
        *_contents(current.root),
        *_capturing(current, state),
        *(("Problem", problem) for problem in problems),
    ]
    for index, (label, text) in enumerate(rows):
        print(f"{'' if index and rows[index - 1][0] == label else label:<11}{text}")
    return int(bool(problems))


def _contents(root: Path) -> Iterator[tuple[str, str]]:
    counts: Counter[str] = Counter()
    failures: list[tuple[str, str]] = []
    paths = [path for folder in (root, *root.glob("*/*/")) for path in notes.day_notes(folder)]
    for path in paths:
        try:
            text = notes.read(path)
        except OSError as error:
            failures.append((path.stem, f"{path.relative_to(root)}: {error.strerror}"))
            continue
        found = list(sections.parse(text))
        counts["pending"] += len(continuations.pending_among(found))
        for section in found:
            counts[_category(section)] += 1
            if section.stage.endswith("_failed") or "\n(download or io failure" in section.text:
                what = section.stage if section.stage.endswith("_failed") else "download failed"
                message_id = section.id.removesuffix(continuations.ID_SUFFIX)
                failures.append((path.stem, f"{path.relative_to(root)}: message {message_id}, {what}"))
    files = [file for folder in {path.parent for path in paths} for file in folder.glob("attachments/*")]
    yield "Notes", f"{len(paths)} in {len({path.parent for path in paths})} folder(s)"
    yield (
        "Messages",
        f"{counts['inbound']} received, {counts['reply']} replies, {counts['notice']} notices, "
        f"{counts['changes']} edits and deletions",
    )
    yield "Files", f"{len(files)} copied, {counts['pending']} being processed"
    yield "Failures", str(len(failures) or "none")
    for _, failure in sorted(failures, key=lambda each: each[0])[-_FAILURES_LISTED:]:
        yield "Failures", failure


def _category(section: sections.Section) -> str:
    if section.id.endswith(continuations.ID_SUFFIX):
        return "continuations"
    if section.stage in ("edited", "deleted"):
        return "changes"
    return section.kind if section.stage == "sent" else "inbound"


def _capturing(current: settings.Settings, state: Mapping[str, Any] | None) -> Iterator[tuple[str, str]]:
    if not current.enabled:
        yield "Capturing", "nothing: `enabled` is false"
    elif not (state and state["capture"]):
        yield "Capturing", "nothing: no gateway is running the plugin. Run `hermes gateway restart`."
    else:
        for platform, capture in sorted(state["capture"].items()):
            what = CAPTURES[capture] if current.records(platform) else "nothing: it is not in `platforms`"
            yield "Capturing", f"{platform}: {what}"
        limits = {
            "the bot's messages": not current.record_outbound,
            "unauthorised senders": not current.record_unauthorized,
            f"{len(current.exclude_chats)} excluded chat(s)": current.exclude_chats,
        }
        if left_out := [what for what, applies in limits.items() if applies]:
            yield "Left out", ", ".join(left_out)


def _problems(root: Path, state: Mapping[str, Any]) -> Iterator[str]:
    existing = next(path for path in (root, *root.parents) if os.path.exists(path))  # noqa: PTH110
    if state.get("outage"):
        yield f"{state['outage']}. {state['waiting']} waiting in memory: mend this before a restart."
    elif not (existing.is_dir() and os.access(existing, os.W_OK)):
        yield f"{existing} is not a folder that can be written to. Mend that, or change `vault_root`."
    if state.get("lost"):
        yield f"{state['lost']} message(s) could not be recorded. Hermes's errors.log has the first reason."
