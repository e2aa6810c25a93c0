# Generated from shared/runtime/doctor/checkup.py by `nox -s vendor`. Do not edit.
"""``hermes checkup`` and ``/checkup``: every installed plugin's doctor, with shared things said once."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ..hermes.host import PluginContext, deferred
from ..hermes.peers import Offer

if TYPE_CHECKING:
    from .checks import Check

_TOPIC = "checkup/1"
_SUMMARY = "Check that the installed plugins work"


def register_checkup(ctx: PluginContext, plugin_id: str, package: str, *arguments: object) -> None:
    """``arguments`` go to ``diagnose`` in the package's ``doctor.py``."""
    offer = Offer(_TOPIC, plugin_id, lambda: deferred(package, "doctor:diagnose")(*arguments))
    offer.register(ctx)
    # Hermes keeps the last of several commands of one name, and each can do the whole work.
    ctx.register_command("checkup", lambda _: _in_chat(offer), description=_SUMMARY)
    ctx.register_cli_command("checkup", _SUMMARY, _add_arguments, lambda args: _in_shell(offer, args))


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print every check, as JSON")


def _in_chat(offer: Offer) -> str:
    from ..hermes.replies import inert
    from .checks import as_text

    return _refusal() or inert(as_text(_in_brief(_examine(offer))))


def _in_shell(offer: Offer, args: Namespace) -> int:
    from .checks import print_report

    if refused := _refusal():
        print(refused)
        return 1
    found = _examine(offer)
    return print_report(_merged(found) if args.json else _in_brief(found), args.json)


def _refusal() -> str | None:
    from ..guard.guard import TOPIC
    from ..hermes.caller import current_caller
    from ..hermes.owners import refusal
    from ..hermes.peers import offers
    from ..settings.parsers import SettingsError, settings_key

    def refusal_by(owners: Callable[[], Sequence[str]], plugin_id: str) -> str | None:
        try:
            return refusal(current_caller(), owners(), settings_key(plugin_id))
        except SettingsError:  # The check-up is how the owner learns which setting it is.
            return refusal_by(tuple, "") if plugin_id else "Run `hermes checkup` in a shell."

    if current_caller().origin == "local":
        return None
    claims = [(claim.value.owners, claim.plugin_id) for claim in offers(TOPIC)] or [(tuple, "")]
    return next(filter(None, (refusal_by(*claim) for claim in claims)), None)


def _examine(offer: Offer) -> dict[str, list[Any]]:
    return {peer.plugin_id: peer.value() for peer in sorted(offer.with_peers, key=lambda o: o.plugin_id)}


def _merged(found: dict[str, list[Any]]) -> list["Check"]:
    """A check that several plugins make alike stands once, and any other under its plugin's name."""
    from .checks import Check

    makers: dict[tuple[Any, ...], list[str]] = {}
    for plugin_id, checks in found.items():
        for check in checks:
            makers.setdefault((check.name, check.state, check.detail, check.cure), []).append(plugin_id)
    return [
        Check(name if len(ids) > 1 else f"{ids[0]}, {name}", *rest)
        for (name, *rest), ids in sorted(makers.items(), key=lambda each: len(each[1]) == 1)
    ]


def _in_brief(found: dict[str, list[Any]]) -> list["Check"]:
    """The owner, whatever needs attention, and a line for each plugin in which nothing has failed."""
    from .checks import is_healthy, passed

    shown = [check for check in _merged(found) if check.state != "ok" or check.name.endswith("Owner")]
    healthy = (passed(name, "Nothing has failed.") for name, checks in found.items() if is_healthy(checks))
    return [*shown, *healthy]
