"""`hermes psychopomp doctor`: what would keep the watch from doing its work, and what to do about it."""

from collections.abc import Callable, Iterator

from . import PLUGIN_ID, wording
from ._shared.doctor import checks
from ._shared.doctor.checks import Check, failed, note, passed
from ._shared.doctor.common import check_folder, check_host, check_owner, check_settings
from ._shared.doctor.guests import check_guests
from ._shared.hermes.host import data_dir
from ._shared.platforms import registry
from .actions.service import Service
from .actions.watch import admission_notes
from .delivery import heartbeat
from .host import PRIVATE_NAMES, active_service
from .model.pages import has_passed
from .model.refusal import Refusal
from .model.state import DAY, platform_of
from .settings import new_source
from .status.summary import Status, moment
from .storage.profile import Profile
from .storage.roster import Roster, known_people
from .storage.store import Store
from .watch.machine import Watch


def diagnose() -> list[Check]:
    """Every check, for the active profile. It still runs when a setting or the database cannot be read."""
    source = new_source()
    return checks.examine(
        {
            "Settings": lambda: check_settings(source),
            "Owner": lambda: _check_owner(source.current().owners, source.where),
            "Hermes": lambda: check_host(PRIVATE_NAMES | registry.private_names()),
            "Folder": lambda: check_folder(data_dir(PLUGIN_ID), "Folder"),
            "Watch": lambda: check_watch(lambda: active_service("the doctor")),
        }
    )


def _check_owner(named: tuple[str, ...], where: str) -> Iterator[Check]:
    try:
        enrolled = sorted(Roster.of(known_people(Store(data_dir(PLUGIN_ID))), ()).owners)
    except Refusal:
        enrolled = []
    if enrolled:
        yield passed("Owner", f"{', '.join(enrolled)} (enrolled with /psychopomp here).")
    if named or not enrolled:
        yield from check_owner(named, where)
    yield from check_guests(PLUGIN_ID, (*named, *enrolled))


def check_watch(open_service: Callable[[], Service]) -> Iterator[Check]:
    try:
        status = (service := open_service()).status()
        with service.profile.reading() as (watch, _):
            advice = list(_advice(watch, status))
    except Refusal as refusal:
        yield failed("Watch", str(refusal), "")
        return
    yield passed("Data", "Every record of the database can be read.")
    if status.watch.mood == "watching":
        yield passed("Watch", status.watch.sentence)
    else:
        yield (failed if status.watch.mood == "paused" else note)("Watch", status.watch.sentence, "")
    yield from (failed("Watch", fault, "") for fault in dict.fromkeys([*status.warnings, *status.obstacles]))
    for chat in status.chats:
        yield _reach(chat.address, chat.sentence, chat.test, chat.proved, chat.is_failing)
    for w in status.witnesses:
        yield _reach(w.name, w.sentence, w.test, w.state == "ready", w.is_failing)
    if (kit := status.kit).awaits_owner or kit.is_stale:
        yield note("Kit", kit.sentence, f"Use the page, or run `{kit.command}`." if kit.awaits_owner else "")
    else:
        yield passed("Kit", kit.sentence)
    yield _heartbeat(service.profile, is_due=status.watch.mood in ("watching", "worried"))
    yield from (note("Advice", sentence) for sentence in advice)


def _heartbeat(profile: Profile, *, is_due: bool) -> Check:
    if not profile.settings.heartbeat_url:
        cure = "Give `heartbeat_url` the address of a service that raises the alarm when its pings stop."
        return note("Heartbeat", "If this machine stops, nobody is told.", cure)
    calls = heartbeat.calls(profile)
    last = (
        f"It last succeeded on {moment(at, profile.zone)}."
        if (at := calls.succeeded_at)
        else "It has never succeeded."
    )
    if not is_due:
        return note("Heartbeat", f"No call is made, because no watch is being kept. {last}")
    if calls.failure:
        return failed(
            "Heartbeat", f"The latest call failed: {calls.failure}. {last}", "Check `heartbeat_url`."
        )
    is_recent = not has_passed(3 * heartbeat.GAP, calls.succeeded_at, profile.clock())
    return passed("Heartbeat", last) if is_recent else note("Heartbeat", last, "Look again in five minutes.")


def _reach(name: str, sentence: str, test: str, is_proved: bool, is_failing: bool) -> Check:
    detail = f"{sentence} {test}".strip()
    if is_failing:
        return failed(name, detail, "Unblock the bot or connect the platform, and then send a test.")
    return passed(name, detail) if is_proved else note(name, detail)


def _advice(watch: Watch, status: Status) -> Iterator[str]:
    import psutil

    if getattr(psutil, "sensors_battery", lambda: None)():
        yield "This looks like a laptop. While it sleeps no watch is kept, so use a machine that stays on."
    if not watch.grace_hours:
        yield wording.about_grace(0)
    if not watch.witnesses or len(watch.witnesses) < len(watch.state.witnesses):
        yield from admission_notes(watch)
    chats = [*watch.state.chats, *(witness.chat for witness in watch.witnesses if witness.chat)]
    yield from filter(None, {registry.facts(platform_of(chat.address)).downtime_advice for chat in chats})
    if len(watch.witnesses) == 1:
        yield f"Everything rests on {watch.witnesses[0].name}. A second witness would be a safeguard."
    for witness in watch.witnesses:
        if witness.chat and witness.chat.heard_at and watch.now - witness.chat.heard_at > 365 * DAY:
            yield f"{witness.name}'s chat has not been tried within a year. Send /psychopomp test witnesses"
    for envelope in watch.waiting if status.has_gateway else ():
        if (
            envelope.destination
            and (platform := platform_of(envelope.destination)) not in watch.state.connected
        ):
            yield f"{platform.title()} is not connected, and the letter to {envelope.to} depends on it."
