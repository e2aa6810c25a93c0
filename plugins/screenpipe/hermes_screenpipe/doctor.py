"""``hermes screenpipe doctor``."""

from collections.abc import Iterator, Mapping
from typing import Any

from . import PLUGIN_ID
from ._shared.doctor.checks import Check, examine, failed, note, passed
from ._shared.doctor.common import Step, check_folder, check_gateway, common_steps
from ._shared.hermes.host import data_dir, hermes_home
from ._shared.search import meaning_command
from ._shared.settings.config import config_value
from .host import PRIVATE_NAMES, Profile
from .recall.answers import states_of
from .server.routes import is_in_the_clear


def diagnose(profile: Profile) -> list[Check]:
    return examine(
        {
            **_local_steps(profile),
            "Screenpipe": lambda: _check_servers(profile),
            "Search by meaning": lambda: meaning_command.checks(profile.meaning, f"hermes {PLUGIN_ID}"),
            "Turns": lambda: _check_turns(profile),
            "Gateway": lambda: check_gateway("only the terminal can recall", is_needed=False),
        }
    )


def with_other_faults(report: dict[str, Any], profile: Profile) -> dict[str, Any]:
    """The status tool's report on the server, with whatever else would fail the doctor."""
    faults = [f"{c.name}: {c.detail} {c.cure}" for c in examine(_local_steps(profile)) if c.state == "failed"]
    return {**report, "other_faults": faults} if faults else report


def _local_steps(profile: Profile) -> dict[str, Step]:
    return {
        **common_steps(profile.source, PRIVATE_NAMES),
        "Data": lambda: check_folder(data_dir(PLUGIN_ID)),
        "Cache": lambda: _check_cache(profile),
        "Network": lambda: _check_network(profile),
        "Other ways in": _check_makers_additions,
    }


def _check_cache(profile: Profile) -> Iterator[Check]:
    profile.cache.get("")
    if problem := profile.cache.problem:
        cure = f"Free some disk, or delete {data_dir(PLUGIN_ID) / 'data.db'}. It holds nothing lasting."
        yield failed("Cache", f"It cannot be used ({problem}), so searches go on without it.", cure)
    else:
        yield passed("Cache", "It opens, and holds no excerpt that has expired.")


def _check_network(profile: Profile) -> Iterator[Check]:
    for server in profile.servers(profile.source.current()):
        if is_in_the_clear(server.url):
            what = "The key and your captures" if server.key else "Your captures"
            cure = "Reach it through an SSH tunnel, Tailscale or https: see the plugin's docs/devices.md."
            cause = f"{what} would cross the network to {server.url} in the clear, so it was not tried."
            yield failed("Network", cause, cure)


def _check_makers_additions() -> Iterator[Check]:
    """``screenpipe agent setup`` and the desktop app put these into Hermes."""
    servers = config_value("mcp_servers")
    found = [
        f"the MCP server {name}"
        for name, entry in (servers.items() if isinstance(servers, Mapping) else ())
        if "screenpipe" in f"{name} {entry}".lower()
        and not (isinstance(entry, Mapping) and entry.get("enabled") is False)
    ]
    skills = sorted((hermes_home() / "skills").glob("**/screenpipe*/SKILL.md"))
    found += [f"the skill {skill.parent.name}" for skill in skills]
    if found:
        yield failed(
            "Other ways in",
            f"Hermes has {', '.join(found)}, by which the agent reads captures without this plugin's "
            "owner rule, exclusions and redaction.",
            "Run `screenpipe agent remove hermes`, or delete them from config.yaml and the skills folder.",
        )


def _check_servers(profile: Profile) -> Iterator[Check]:
    recall = profile.recall(profile.source.current())
    servers = [server for server in recall.servers if not is_in_the_clear(server.url)]
    states = states_of(servers, recall.clock) if servers else {}
    is_any_up = any(state["searchable"] for state in states.values())
    for server, state in states.items():
        on = f" on {server.name}" * bool(server.name)
        if state["searchable"]:
            name = " ".join(filter(None, ["Screenpipe", state.get("version")]))
            yield passed(f"Screenpipe{on}", f"{name} answers searches at {server.url}.")
        if "error" not in state:
            heard = "Audio is switched off." if state.get("audio_status") == "disabled" else ""
            yield passed(f"Recording{on}", f"Screenpipe says that it is recording. {heard}".strip())
            continue
        cause, _, cure = state["error"].partition(". ")
        # One computer of several may well be asleep.
        yield (note if is_any_up and state["kind"] in ("down", "slow") else failed)(
            f"{'Recording' if state['searchable'] else 'Screenpipe'}{on}",
            f"{cause.rstrip('.')}.",
            cure or "Wake the display, or switch capture on in Screenpipe.",
        )


def _check_turns(profile: Profile) -> Iterator[Check]:
    if not profile.source.current().enabled:
        cure = f"Set {profile.source.where}.enabled to true to change that."
        yield note("Turns", "Captures are not added to turns. The tools and /recall still work.", cure)
