"""``hermes bilinc doctor``."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

from . import host
from ._shared.doctor.checks import Check, examine, failed, note, passed
from ._shared.doctor.common import check_folder, check_gateway, common_steps
from ._shared.hermes.host import hermes_home, timezone
from ._shared.search import meaning_command
from ._shared.search.meaning import Meaning
from ._shared.settings.parsers import SettingsError
from .recall.copy_file import CopyError
from .server.errors import Barred, BilincError
from .server.outbox import REMEDY, OutboxError
from .settings import PLUGIN_ID, current_account, new_source
from .terminal.report import count, moment
from .turns.profile import Profile

SHOWN_BY_STATUS = frozenset({"Server", "Outbox", "Mirror"})
_SYNC = "Run `hermes bilinc sync`."


def diagnose(leaving_out: Collection[str] = ()) -> list[Check]:
    folder = hermes_home() / "plugin-data" / PLUGIN_ID
    checks = examine({**common_steps(new_source(), host.PRIVATE_NAMES), "Key": _check_key})
    if any(check.name == "Key" and check.state == "failed" for check in checks):
        return checks
    profile = cache(lambda: host.active_profile(hermes_home())[0])
    steps: dict[str, Callable[[], Iterable[Check]]] = {
        "Data": lambda: check_folder(folder) if profile().outbox.path else (),
        "Server": lambda: _check_server(profile()),
        "Outbox": lambda: _check_outbox(profile()),
        "Mirror": lambda: _check_mirror(profile()),
        "Local copy": lambda: _check_copy(profile()),
        "Search by meaning": lambda: meaning_command.checks(Meaning(folder), "hermes bilinc"),
        "Gateway": lambda: check_gateway("writes wait for the next conversation", is_needed=False),
    }
    return checks + examine({name: step for name, step in steps.items() if name not in leaving_out})


def _check_key() -> Iterator[Check]:
    try:
        current_account()
    except SettingsError as error:
        yield failed("Key", str(error), "Until that is mended in the profile's .env, Bilinc is off.")


def _check_server(profile: Profile) -> Iterator[Check]:
    api = profile.connection.api
    try:
        plan = api.plan()
    except BilincError as error:
        cause, _, advice = str(error).partition(". ")
        usual = f"See your plan at {api.account.url}" if isinstance(error, Barred) else "Check the network"
        yield failed("Server", f"{cause}.", f"{advice or usual}. Meanwhile writes wait in the outbox.")
        return
    if plan.is_spent:
        cure = f"Add credits at {api.account.url}. Meanwhile writes wait, and the local copy answers."
        yield failed("Server", f"The plan is spent: {plan}.", cure)
    else:
        yield passed("Server", f"{api.account.url} accepts the key. Plan: {plan}.")


def _check_outbox(profile: Profile) -> Iterator[Check]:
    outbox = profile.outbox
    if not outbox.path:
        yield note("Outbox", "durable_writes is off, so writes that wait in a running Hermes cannot be seen.")
        return
    try:
        outbox.check()
        waiting, refused = outbox.waiting(), outbox.refused()
    except OutboxError as error:
        cause, remedy, _ = str(error).partition(f". {REMEDY}")
        yield failed("Outbox", f"{cause}.", f"{REMEDY if remedy else 'Mend that, and nothing is lost'}.")
        return
    if waiting:
        yield failed("Outbox", f"Not sent yet: {count(len(waiting), 'write')}.", _SYNC)
    if refused:
        cure = (
            "`hermes bilinc status` says why, `export` has their text, and `sync --drop-refused` drops them."
        )
        yield failed("Outbox", f"Bilinc refused {count(len(refused), 'write')}.", cure)
    if not (waiting or refused):
        yield passed("Outbox", "It can be read, and nothing waits in it.")


def _check_mirror(profile: Profile) -> Iterator[Check]:
    if not profile.mirror.targets:
        yield passed("Mirror", "It is turned off.")
        return
    try:
        troubles = list(profile.mirror.troubles())
    except OutboxError:
        yield note("Mirror", "It cannot be checked without the outbox, which holds its record.")
        return
    yield from (failed("Mirror", f"{cause}.", f"{cure}.") for cause, cure in troubles)
    if not troubles:
        yield passed("Mirror", "No change to the built-in memory waits to be copied.")


def _check_copy(profile: Profile) -> Iterator[Check]:
    copy = profile.copy
    if not copy.file.path:
        yield note("Local copy", "durable_writes is off, so each run of Hermes fetches one into its memory.")
        return
    try:
        copy.file.check()
        copy.tidy()
        refreshed, size = copy.note("refreshed"), count(copy.size(), "memory", "memories")
    except CopyError as error:
        yield failed("Local copy", f"{error}.", f"{_SYNC} Bilinc holds all that it did.")
        return
    if refreshed:
        yield passed(
            "Local copy", f"It holds {size}, and last matched Bilinc at {moment(refreshed, timezone())}."
        )
    else:
        yield note("Local copy", "It is not filled yet. The next conversation does that.", _SYNC)
