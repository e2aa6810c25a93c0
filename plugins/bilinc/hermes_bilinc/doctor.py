"""``hermes bilinc doctor``."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

from . import host
from ._shared.doctor.checks import Check, examine, failed, note, passed
from ._shared.doctor.common import check_folder, check_gateway, common_steps
from ._shared.hermes.host import hermes_home, secret, timezone
from ._shared.search import meaning_command
from ._shared.search.meaning import Meaning
from ._shared.settings.config import config_value
from ._shared.settings.parsers import SettingsError
from .memories.errors import Barred, BilincError, FileError
from .server.account import KEY_VARIABLE
from .server.outbox import REMEDY, OutboxError
from .settings import PLUGIN_ID, current_account, new_source
from .stores import memory_file
from .stores.base import Store
from .stores.hosted import HostedStore
from .stores.local import LocalStore
from .terminal.report import count, memories, moment

SHOWN_BY_STATUS = frozenset({"Server", "Outbox", "Mirror", "Memories"})
_OF_BILINC = frozenset({"Server", "Outbox", "Local copy", "Gateway"})
_SYNC = "Run `hermes bilinc sync`."


def diagnose(leaving_out: Collection[str] = ()) -> list[Check]:
    folder = hermes_home() / "plugin-data" / PLUGIN_ID
    first = {**common_steps(new_source(), host.PRIVATE_NAMES), "Provider": _check_provider, "Key": _check_key}
    checks = examine(first)
    if any(check.name == "Key" and check.state == "failed" for check in checks):
        return checks
    store = cache(lambda: host.active(hermes_home()).store)

    def if_hosted(step: Callable[[HostedStore], Iterable[Check]]) -> Callable[[], Iterable[Check]]:
        return lambda: step(hosted) if isinstance(hosted := store(), HostedStore) else ()

    steps: dict[str, Callable[[], Iterable[Check]]] = {
        "Data": lambda: check_folder(folder),
        "Memories": lambda: _check_file(local) if isinstance(local := store(), LocalStore) else (),
        "Server": if_hosted(_check_server),
        "Outbox": if_hosted(_check_outbox),
        "Mirror": lambda: _check_mirror(store()),
        "Local copy": if_hosted(_check_copy),
        "Search by meaning": lambda: meaning_command.checks(Meaning(folder), "hermes bilinc"),
        "Gateway": if_hosted(
            lambda _: check_gateway("writes wait for the next conversation", is_needed=False)
        ),
    }
    if not _is_hosted():
        steps = {name: step for name, step in steps.items() if name not in _OF_BILINC}
    return checks + examine({name: step for name, step in steps.items() if name not in leaving_out})


def _is_hosted() -> bool:
    return host.choice_file(hermes_home()).is_hosted(has_key=bool(secret(KEY_VARIABLE)))


def _check_provider() -> Iterator[Check]:
    if (provider := config_value("memory", "provider")) != PLUGIN_ID:
        cause = f"It is {provider or 'off'}, so the agent neither saves nor recalls bilinc's memories."
        yield failed("Memory provider", cause, "To use them, run `hermes memory setup bilinc`.")
    elif PLUGIN_ID not in (config_value("plugins", "enabled") or ()):
        cause = "Hermes loads /bilinc, /forget and the guard only with each process's first conversation."
        yield note("Commands", cause, "To have them from the start, run `hermes plugins enable bilinc`.")


def _check_key() -> Iterator[Check]:
    try:
        if _is_hosted():
            current_account()
        elif secret(KEY_VARIABLE):
            yield note(
                "Key",
                "It is set, but nothing is sent.",
                "`hermes bilinc connect` moves the memories to Bilinc.",
            )
    except SettingsError as error:
        cure = (
            "Mend that in the profile's .env, or do without Bilinc: `hermes bilinc disconnect --from-copy`."
        )
        yield failed("Key", str(error), cure)


def _check_file(store: LocalStore) -> Iterator[Check]:
    try:
        store.file.check()
        store.file.tidy()
    except FileError as error:
        cause, remedy, _ = str(error).partition(f". {memory_file.REMEDY}")
        yield failed(
            "Memories", f"{cause}.", f"{memory_file.REMEDY if remedy else 'Mend that, and nothing is lost'}."
        )
    else:
        yield passed("Memories", f"{memories(store.file.size())} on this machine. Nothing is sent anywhere.")


def _check_server(store: HostedStore) -> Iterator[Check]:
    api = store.connection.api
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


def _check_outbox(store: HostedStore) -> Iterator[Check]:
    outbox = store.outbox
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


def _check_mirror(store: Store) -> Iterator[Check]:
    if not store.mirror.targets:
        yield passed("Mirror", "It is turned off.")
        return
    try:
        if isinstance(store, LocalStore):
            store.follow_files("")
        troubles = list(store.mirror.troubles())
    except FileError:
        yield note("Mirror", "It cannot be checked without the file that holds its record.")
        return
    yield from (failed("Mirror", f"{cause}.", f"{cure}.") for cause, cure in troubles)
    if not troubles:
        yield passed("Mirror", "No change to the built-in memory waits to be copied.")


def _check_copy(store: HostedStore) -> Iterator[Check]:
    copy = store.copy
    if not copy.path:
        yield note("Local copy", "durable_writes is off, so each run of Hermes fetches one into its memory.")
        return
    try:
        copy.check()
        copy.tidy()
        refreshed, size = copy.note("refreshed"), memories(copy.size())
    except FileError as error:
        yield failed("Local copy", f"{error}.", f"{_SYNC} Bilinc holds all that it did.")
        return
    if refreshed:
        yield passed(
            "Local copy", f"It holds {size}, and last matched Bilinc at {moment(refreshed, timezone())}."
        )
    else:
        yield note("Local copy", "It is not filled yet. The next conversation does that.", _SYNC)
