# Generated from shared/runtime/doctor/checkup.py by `nox -s vendor`. Do not edit.
"""``hermes checkup`` and ``/checkup``: every installed plugin's doctor, with shared things said once."""

from collections.abc import Callable, Sequence
from typing import Any

from ..hermes.caller import current_caller
from ..hermes.owners import refusal
from ..hermes.peers import Peer
from ..hermes.replies import inert
from ..settings.parsers import SettingsError, settings_key
from .checks import Check, as_text, is_healthy, passed, print_report


def in_chat(peers: Sequence[Peer]) -> str:
    return _refusal(peers) or inert(as_text(_in_brief(_examine(peers))))


def in_shell(peers: Sequence[Peer], *, as_json: bool) -> int:
    if refused := _refusal(peers):
        print(refused)
        return 1
    found = _examine(peers)
    return print_report(_merged(found) if as_json else _in_brief(found), as_json)


def _refusal(peers: Sequence[Peer]) -> str | None:
    def refusal_by(owners: Callable[[], Sequence[str]], plugin_id: str) -> str | None:
        try:
            return refusal(current_caller(), owners(), settings_key(plugin_id))
        except SettingsError:  # The check-up is how the owner learns which setting it is.
            return refusal_by(tuple, "") if plugin_id else "Run `hermes checkup` in a shell."

    if current_caller().origin == "local":
        return None
    return next(filter(None, (refusal_by(peer.owners, peer.plugin_id) for peer in peers)), None)


def _examine(peers: Sequence[Peer]) -> dict[str, list[Any]]:
    return {peer.plugin_id: peer.diagnose() for peer in sorted(peers, key=lambda peer: peer.plugin_id)}


def _merged(found: dict[str, list[Any]]) -> list[Check]:
    """A check that several plugins make alike stands once, and any other under its plugin's name.

    Each may offer a command of its own for the same cure, and the first is as good as any.
    """
    makers: dict[tuple[Any, ...], list[str]] = {}
    cures: dict[tuple[Any, ...], str] = {}
    for plugin_id, checks in found.items():
        for check in checks:
            makers.setdefault(finding := (check.name, check.state, check.detail), []).append(plugin_id)
            cures.setdefault(finding, check.cure)
    return [
        Check(name if len(ids) > 1 else f"{ids[0]}, {name}", state, detail, cures[name, state, detail])
        for (name, state, detail), ids in sorted(makers.items(), key=lambda each: len(each[1]) == 1)
    ]


def _in_brief(found: dict[str, list[Any]]) -> list[Check]:
    """The owner, whatever needs attention, and a line for each plugin in which nothing has failed."""
    shown = [check for check in _merged(found) if check.state != "ok" or check.name.endswith("Owner")]
    healthy = (passed(name, "Nothing has failed.") for name, checks in found.items() if is_healthy(checks))
    return [*shown, *healthy]
