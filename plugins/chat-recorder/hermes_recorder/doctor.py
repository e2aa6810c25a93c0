"""``hermes chat-recorder doctor`` and ``status``. Both make the same checks, and exit alike."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from . import PLUGIN_ID, host, settings
from ._shared.doctor.checks import Check, examine, failed, is_healthy, note, passed
from ._shared.doctor.common import check_folder, common_steps
from ._shared.hermes.host import data_dir, gateway_is_running
from ._shared.platforms import registry
from ._shared.search import meaning_command
from ._shared.search.meaning import Meaning
from ._shared.settings.parsers import SettingsError
from .messages import Chat
from .people import links
from .recording.state import live_state
from .settings import Settings
from .text import plurals
from .vault import census, conflicts, continuations, entries, forgotten, notes
from .vault.census import Census

CAPTURES = {
    "native": "everything, including unaddressed lines and edits",
    "adapter": "all that the adapter passes on, also while the agent is busy, and all that it sends",
    "hooks": "hooks only, so no messages sent while the agent is busy, no notices, no sent files",
    "isolated": "hooks only, under plugins.isolation, and no media by default",
}
_LISTED = 5
_RESTART = "Run `hermes gateway restart`."


def diagnose(counted: Census | None = None) -> list[Check]:
    source = settings.new_source()
    current = cache(partial(settings.load, source))
    checks = examine(
        {
            **common_steps(source, host.PRIVATE_NAMES | registry.private_names()),
            "Data": lambda: check_folder(data_dir(PLUGIN_ID)),
            "Vault": lambda: _check_vault(current()),
            "Notes": lambda: _check_notes(current(), counted or census.take(current().root)),
            "Exclusions": lambda: _check_exclusions(current()),
            "Search": lambda: meaning_command.checks(Meaning(data_dir(PLUGIN_ID)), "hermes chat-recorder"),
            "Gateway": lambda: _check_gateway(current(), live_state(data_dir(PLUGIN_ID))),
            "Writing": lambda: _check_writing(live_state(data_dir(PLUGIN_ID))),
        }
    )
    # Recording needs no owner. Without one, only searching from a chat is refused.
    return [replace(c, state="note") if (c.name, c.state) == ("Owner", "failed") else c for c in checks]


def _check_vault(current: Settings) -> Iterator[Check]:
    existing = next(path for path in (current.root, *current.root.parents) if os.path.exists(path))  # noqa: PTH110
    if existing.is_dir():
        yield from check_folder(current.root, "Vault")
    else:
        yield failed(
            "Vault",
            f"{existing} is not a folder that can be written to.",
            "Mend that, or change `vault_root`.",
        )


def _check_notes(current: Settings, counted: Census) -> Iterator[Check]:
    root, vault = current.root, current.open_vault()
    for path, reason in list(counted.unreadable.items())[:_LISTED]:
        yield failed(
            "Notes", f"{path.relative_to(root)} cannot be read: {reason}.", "Give your user the right to."
        )
    if not counted.unreadable:
        yield passed("Notes", f"All {len(counted.notes):,} can be read.")
    for copy, path in conflicts.copies_in(root):
        name = copy.relative_to(root)
        if missing := vault.only_in_copy(copy, path):
            cure = "Run `hermes chat-recorder repair`, which puts them back."
            messages = plurals.counted(len(missing), "message")
            yield failed("Notes", f"Only the conflict copy {name} has {messages}.", cure)
        else:
            yield note(
                "Notes",
                f"{name} is a conflict copy.",
                "Its messages are in the note. Delete it once you have seen to your own edits.",
            )
    if counted.failures:
        cure = "`hermes chat-recorder repair` tries them again."
        files = plurals.counted(len(counted.failures), "file")
        yield note("Notes", f"{files} could not be downloaded or read.", cure)
    if counted.gaps:
        yield note("Notes", f"Messages may be missing at {plurals.counted(len(counted.gaps), 'marked gap')}.")
    try:
        links.read(vault.data)
    except OSError as error:
        yield failed("Data", f"{error}.", "Restore it from a backup, or delete it and link people again.")
    if vault.forgotten().is_damaged:
        cause = (
            f"{data_dir(PLUGIN_ID) / forgotten.FILE} is damaged, so nothing older than it can be imported."
        )
        yield failed("Data", cause, "Restore it from a backup, or delete it and run each `forget` again.")


def _check_exclusions(current: Settings) -> Iterator[Check]:
    """An entry that fits no known chat may be right, because an excluded chat never gets a folder."""
    if not current.exclude_chats:
        return
    known = [
        (entries.chat_of(notes.read(path)) or Chat(folder.parent.name, ""), folder.name)
        for folder in notes.folders_in(current.root)[1:]
        for path in notes.day_notes(folder)[:1]
    ]
    for entry in current.exclude_chats:
        if folders := [folder for chat, folder in known if current.is_named_by(entry, chat, folder)]:
            cure = "What it already holds stays until `hermes chat-recorder forget --chat` removes it."
            yield note("Exclusions", f"`{entry}` stops the recording of {', '.join(folders)}.", cure)
        else:
            cure = "If its chat is in the vault, give the name of its folder."
            yield note("Exclusions", f"`{entry}` fits no chat that has been recorded.", cure)


def _check_gateway(current: Settings, state: Mapping[str, Any] | None) -> Iterator[Check]:
    if not current.enabled:
        yield note("Gateway", "Nothing is recorded, because `enabled` is false.")
    elif state and state["capture"]:
        recorded = sorted(filter(current.records, state["capture"]))
        if not recorded:
            cause = f"`platforms` names none of the connected ones: {', '.join(sorted(state['capture']))}."
            yield failed("Gateway", cause, "Correct that setting.")
        for platform in recorded:
            means = "Hermes's hooks" if state["capture"][platform] in ("hooks", "isolated") else "its adapter"
            yield passed("Gateway", f"It records {platform} through {means}.")
            if advice := registry.facts(platform).downtime_advice:
                yield note("Gateway", advice)
    elif gateway_is_running():
        yield failed("Gateway", "A gateway is running, but the recorder in it has no platform.", _RESTART)
    else:
        yield failed(
            "Gateway", "No gateway is running, so nothing is recorded.", "Start one: `hermes gateway start`."
        )


def _check_writing(state: Mapping[str, Any] | None) -> Iterator[Check]:
    if state and state["outage"]:
        cause = f"{state['outage'].rstrip('.')}. {state['waiting']} waiting"
        if unsaved := state.get("unsaved", state["waiting"]):
            yield failed(
                "Writing", f"{cause}, {unsaved} of them only in memory.", "Mend this before a restart."
            )
        else:
            yield failed("Writing", f"{cause} in the spool.", "They are written once that is mended.")
    if state and state["lost"]:
        cure = "Hermes's errors.log has the first reason. A restart resets the count."
        yield failed("Writing", f"{plurals.counted(state['lost'], 'message')} could not be recorded.", cure)


def recording_now(current: Settings) -> list[str]:
    """The checks that take no time, however large the vault is."""
    checks = (*_check_gateway(current, live_state(data_dir(PLUGIN_ID))), *_check_vault(current))
    return [
        f"{check.detail} {check.cure}".strip()
        for check in checks
        if (check.name, check.state) != ("Vault", "ok")
    ]


def _platforms(current: Settings, state: Mapping[str, Any]) -> Iterator[str]:
    for platform, capture in sorted(state["capture"].items()):
        what = CAPTURES[capture] if current.records(platform) else "nothing: it is not in `platforms`"
        yield f"{platform}: {what}"


def print_status() -> int:
    """Returns 1 if something needs mending."""
    try:
        current = settings.load()
    except SettingsError as error:
        print(f"{error}\nA running gateway keeps new messages in its spool until that is mended.")
        return 1
    counted = census.take(current.root)
    checks = diagnose(counted)
    rows = [
        ("Vault", str(current.root)),
        ("Time zone", str(current.zone or "the system's")),
        *_contents(current.root, counted),
        *_capturing(current, checks),
        *(("Problem", f"{check.detail} {check.cure}") for check in checks if check.state == "failed"),
    ]
    for index, (label, text) in enumerate(rows):
        print(f"{'' if index and rows[index - 1][0] == label else label:<11}{text}")
    return int(not is_healthy(checks))


def _contents(root: Path, counted: Census | None = None) -> Iterator[tuple[str, str]]:
    counted = counted or census.take(root)
    counts = counted.counts
    folders = plurals.counted(len({path.parent for path in counted.notes}), "folder")
    yield "Notes", f"{len(counted.notes)} in {folders}"
    yield (
        "Messages",
        f"{counts['inbound']} received, {plurals.counted(counts['reply'], 'reply', 'replies')}, "
        f"{plurals.counted(counts['notice'], 'notice')}, {counts['changes']} edits and deletions",
    )
    yield "Files", f"{counts['files']} copied, {counts['pending']} being processed"
    yield "Failures", str(len(counted.failures) or "none")
    for path, section in counted.failures[-_LISTED:]:
        what = section.stage if section.stage.endswith("_failed") else "download failed"
        yield (
            "Failures",
            f"{path.relative_to(root)}: message {section.id.removesuffix(continuations.ID_SUFFIX)}, {what}",
        )
    if counted.gaps:
        yield "Gaps", f"{len(counted.gaps)} marked in the notes"
    for path, section in counted.gaps[-_LISTED:]:
        yield "Gaps", f"{path.relative_to(root)}: {entries.entry_of(section, path.stem).text}"


def _capturing(current: Settings, checks: list[Check]) -> Iterator[tuple[str, str]]:
    state = live_state(data_dir(PLUGIN_ID))
    if not current.enabled:
        yield "Capturing", "nothing: `enabled` is false"
    elif not (state and state["capture"]):
        yield "Capturing", "nothing: no gateway is running the plugin"
    elif any((check.name, check.state) == ("Hermes", "failed") for check in checks):
        yield "Capturing", f"{', '.join(sorted(state['capture']))}: only in part, as the problems below say"
    else:
        yield from (("Capturing", line) for line in _platforms(current, state))
    limits = {
        "the bot's messages": not current.record_outbound,
        "unauthorised senders": not current.record_unauthorized,
        plurals.counted(len(current.exclude_chats), "excluded chat"): current.exclude_chats,
    }
    if left_out := [what for what, applies in limits.items() if applies]:
        yield "Left out", ", ".join(left_out)
