"""``hermes screenpipe doctor``."""

from collections.abc import Iterator
from typing import Any

from ._shared.doctor.checks import Check, examine, failed, note, passed
from ._shared.doctor.common import Step, check_folder, check_gateway, common_steps
from ._shared.hermes.host import data_dir
from ._shared.search import meaning_command
from .host import PRIVATE_NAMES, Profile
from .recall.answers import status
from .settings import PLUGIN_ID


def diagnose(profile: Profile) -> list[Check]:
    return examine(
        {
            **_local_steps(profile),
            "Screenpipe": lambda: _check_server(profile),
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
    }


def _check_cache(profile: Profile) -> Iterator[Check]:
    profile.cache.get("")
    if problem := profile.cache.problem:
        cure = f"Free some disk, or delete {data_dir(PLUGIN_ID) / 'data.db'}. It holds nothing lasting."
        yield failed("Cache", f"It cannot be used ({problem}), so searches go on without it.", cure)
    else:
        yield passed("Cache", "It opens, and holds no excerpt that has expired.")


def _check_server(profile: Profile) -> Iterator[Check]:
    recall = profile.recall(profile.source.current())
    report = status(recall, 0)
    if report["searchable"]:
        name = " ".join(filter(None, ["Screenpipe", report.get("version")]))
        yield passed("Screenpipe", f"{name} answers searches at {recall.server.url}.")
    if "error" not in report:
        heard = "Audio is switched off." if report.get("audio_status") == "disabled" else ""
        yield passed("Recording", f"Screenpipe says that it is recording. {heard}".strip())
        return
    cause, _, cure = report["error"].partition(". ")
    name = "Recording" if report["searchable"] else "Screenpipe"
    yield failed(
        name, f"{cause.rstrip('.')}.", cure or "Wake the display, or switch capture on in Screenpipe."
    )


def _check_turns(profile: Profile) -> Iterator[Check]:
    if not profile.source.current().enabled:
        cure = f"Set {profile.source.where}.enabled to true to change that."
        yield note("Turns", "Captures are not added to turns. The tools and /recall still work.", cure)
