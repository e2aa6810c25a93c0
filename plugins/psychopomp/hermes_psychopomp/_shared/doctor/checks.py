# Generated from shared/runtime/doctor/checks.py by `nox -s vendor`. Do not edit.
"""What a doctor finds, and how it is printed."""

import dataclasses
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from ..hermes.failures import describe
from ..settings.parsers import SettingsError

_MARKS = {"ok": "✓", "note": "•", "failed": "✗"}


@dataclasses.dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "note", "failed"]
    """A note is advice, or something that could not be checked. It does not fail the doctor."""
    detail: str
    cure: str = ""


def passed(name: str, detail: str) -> Check:
    return Check(name, "ok", detail)


def note(name: str, detail: str, cure: str = "") -> Check:
    return Check(name, "note", detail, cure)


def failed(name: str, cause: str, cure: str) -> Check:
    return Check(name, "failed", cause, cure)


def examine(steps: Mapping[str, Callable[[], Iterable[Check]]]) -> list[Check]:
    """Run every step. One that raises fails under its name, and the others still run."""
    checks: list[Check] = []
    for name, step in steps.items():
        try:
            checks.extend(step())
        except SettingsError as error:
            if is_healthy(check for check in checks if check.name == "Settings"):
                checks.append(failed(name, f"It could not be checked. {error}", "Correct that setting."))
            else:
                checks.append(note(name, "It cannot be checked until the settings are corrected."))
        except Exception as error:
            cure = "Mend any other failure first. If this one remains, report it."
            checks.append(failed(name, f"It could not be checked: {describe(error)}", cure))
    return checks


def is_healthy(checks: Iterable[Check]) -> bool:
    return all(check.state != "failed" for check in checks)


def as_text(checks: Iterable[Check]) -> str:
    return "\n".join(
        f"{_MARKS[check.state]} {check.name}: {check.detail}" + (f"\n  → {check.cure}" if check.cure else "")
        for check in checks
    )


def print_report(checks: Sequence[Check], as_json: bool = False) -> int:
    """Print the checks, and return the command's exit code."""
    healthy = is_healthy(checks)
    if as_json:
        print(json.dumps({"ok": healthy, "checks": [dataclasses.asdict(c) for c in checks]}, indent=2))
    else:
        print(as_text(checks))
    return 0 if healthy else 1
