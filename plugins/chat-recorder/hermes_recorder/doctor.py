"""``hermes chat-recorder status``."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import PLUGIN_ID, settings
from ._shared.host import data_dir
from ._shared.settings import SettingsError
from .recording.state import live_state
from .vault import continuations, notes, sections

CAPTURES = {
    "native": "everything, including unaddressed lines and edits",
    "adapter": "all that the adapter passes on, also while the agent is busy, and all that it sends",
    "hooks": "hooks only, so no messages sent while the agent is busy, no notices, no sent files",
    "isolated": "hooks only, under plugins.isolation, and no media by default",
}
_FAILURES_LISTED = 5


def print_status() -> int:
    """Returns 1 if something needs mending."""
    try:
        current = settings.load()
    except SettingsError as error:
        print(f"{error}\nA running gateway keeps new messages in memory until that is mended.")
        return 1
    state = live_state(data_dir(PLUGIN_ID))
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
