# Generated from shared/runtime/doctor/common.py by `nox -s vendor`. Do not edit.
"""The checks that every plugin's doctor makes. Each function is a step for ``checks.examine``."""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ..hermes.host import MINIMUM_HERMES, PRIVATE_NAMES, gateway_is_running, is_isolated
from ..hermes.owners import admitted_people, who_owns
from ..settings.config import config_value
from ..settings.parsers import SHARED_OWNERS_KEY, SettingsError
from ..settings.source import SettingsSource
from .checks import Check, failed, note, passed
from .guests import check_guests

Step = Callable[[], Iterator[Check]]


def common_steps(source: SettingsSource[Any], private_names: Mapping[str, str]) -> dict[str, Step]:
    """The first steps of every doctor. The plugin's settings have a field ``owners``."""
    return {
        "Settings": lambda: check_settings(source),
        "Owner": lambda: check_owner(source.current().owners, source.where),
        "Other people": lambda: check_guests(source.plugin_id, source.current().owners),
        "Hermes": lambda: check_host(private_names),
    }


def check_settings(source: SettingsSource[Any]) -> Iterator[Check]:
    config = config_value()
    faults = list(source.strays(config))
    if getattr(config, "read_error", None):
        faults.append("config.yaml cannot be read, so Hermes is using older settings or none.")
    try:
        source.parse(config)
    except SettingsError as error:
        key = str(error).split()[0]
        faults += [] if any(fault.startswith(f"{key} ") for fault in faults) else [str(error)]
    yield from (failed("Settings", fault, "Correct it with `hermes config edit`.") for fault in faults)
    if not faults:
        yield passed("Settings", "Every key is known, and every value can be used.")


def check_owner(owners: Sequence[str], where: str) -> Iterator[Check]:
    people, reason = who_owns(owners, where)
    if is_isolated() or config_value("plugins", "isolation") == "host":
        cause = "Under `plugins.isolation: host` Hermes does not say who is asking, so nobody is the owner."
        yield failed("Owner", cause, "Remove that setting.")
    elif people:
        yield passed("Owner", f"{', '.join(people)} ({reason}), and whoever is at this machine's terminal.")
    elif admitted_people():
        cure = f"""Name your accounts: hermes config set {SHARED_OWNERS_KEY} '["telegram:YOUR-ID"]'"""
        yield failed("Owner", f"Nobody in a chat is the owner, because {reason}.", cure)
    else:
        yield passed("Owner", f"Whoever is at this machine's terminal. {reason}.")


def check_host(private_names: Mapping[str, str]) -> Iterator[Check]:
    """``private_names`` maps ``module:Class._name`` to what no longer works without it."""
    from hermes_cli.plugins_manifest import running_hermes_version

    version, cure = running_hermes_version(), "Update this plugin, or return to the Hermes that you had."
    if (numbers := _numbers(version)) and numbers < _numbers(MINIMUM_HERMES):
        yield failed("Hermes", f"It is {version}, and {MINIMUM_HERMES} is needed.", "Run `hermes update`.")
    elif gone := {name: loss for name, loss in {**PRIVATE_NAMES, **private_names}.items() if is_gone(name)}:
        for name, loss in gone.items():
            yield failed("Hermes", f"Version {version} has no {name}, so {loss.rstrip('.')}.", cure)
    else:
        yield passed("Hermes", f"Version {version} has the private names that this plugin relies on.")


def is_gone(name: str) -> bool:
    """Whether ``module:Class._name`` is missing. A platform whose library is not installed needs none."""
    module, _, path = name.partition(":")
    try:
        found: Any = import_module(module)
    except ImportError as error:
        return (error.name or module).partition(".")[0] == module.partition(".")[0]
    for attribute in filter(None, path.split(".")):
        if not hasattr(found, attribute):
            return not (inspect.isclass(found) and _sets_on_instances(found, attribute))
        found = getattr(found, attribute)
    return False


def _sets_on_instances(kind: type, attribute: str) -> bool:
    members = [member for base in kind.__mro__ for member in vars(base).values()]
    codes = [inspect.unwrap(member).__code__ for member in members if inspect.isfunction(member)]
    return attribute in getattr(kind, "__dataclass_fields__", ()) or any(
        attribute in c.co_names for c in codes
    )


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def check_folder(folder: Path, name: str = "Data") -> Iterator[Check]:
    """Whether a file can be written there, and the folder listed. One that is not there yet is not made."""
    existing = next(step for step in (folder, *folder.parents) if step.exists())
    probe = existing / f".doctor-{os.urandom(4).hex()}.tmp"
    try:
        try:
            with probe.open("xb", buffering=0) as file:
                file.write(bytes(4096))
                os.fsync(file.fileno())
        finally:
            if probe.exists():
                probe.unlink()
        next(existing.iterdir(), None)
    except OSError as error:
        cure = "Make room on that disk, or give your user the right to read and write there."
        yield failed(name, f"{folder} cannot be used: {error.strerror}.", cure)
    else:
        yield passed(name, f"{folder} can be {'read and written' if existing == folder else 'created'}.")


def check_gateway(work: str, *, is_needed: bool) -> Iterator[Check]:
    """``work`` completes "No gateway is running, so …". It says nothing of the plugin inside that gateway."""
    if gateway_is_running():
        yield passed("Gateway", "A gateway is running for this profile.")
    else:
        report = failed if is_needed else note
        yield report("Gateway", f"No gateway is running, so {work}.", "Start one: `hermes gateway start`.")
