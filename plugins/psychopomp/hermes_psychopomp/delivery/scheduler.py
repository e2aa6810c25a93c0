"""The gateway's one thread: it counts the time, moves the watch, and sends what is in the outbox."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from .. import wording
from .._shared.hermes.failures import Outage, describe, never_raises
from .._shared.storage.files import locked
from ..model import pages as book
from ..model.refusal import Refusal
from ..model.state import DAY, Envelope, platform_of
from ..storage import pulse, signs, unheard
from ..storage.profile import KEEPER_LOCK, Profile
from ..storage.records import Records
from ..storage.roster import Roster, known_people
from ..storage.store import Store
from ..watch import outbox, recipients, witnesses
from ..watch.machine import PASSED, UNREACHABLE, Watch
from ..watch.passage import CARRIED
from ..watch.people import respelled
from ..wording.languages import language
from . import sender
from .chores import Chores
from .contents import unpack
from .sender import SendFailed, Transport

TICK = 30
LONGEST_LAP = 300
"""A longer gap between two ticks means that the machine slept, and counts for nothing."""
_POLL = 2.0
"""Another process tells this one of a change only by making it."""

_LONGEST_BACKLOG = 90
_MOST_UNHEARD = 100
_SECONDS_TO_SAY_STOP = 3
"""After the greeting of a letter or the Book, so that a word that is on its way is heard in time."""

logger = logging.getLogger(__name__)


class Scheduler:
    def __init__(
        self,
        folder: Path,
        load_profile: Callable[[], Profile],
        transport: Transport,
        stopwatch: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], object] = time.sleep,
    ) -> None:
        self.roster: Roster | None = None
        self.chores = Chores()
        self._has_read_roster = False
        self._folder, self._load_profile = folder, load_profile
        self._database = Store(folder).path
        self._transport, self._stopwatch, self._sleep = transport, stopwatch, sleep
        self._lap_began, self._connected = stopwatch(), transport.connected()
        self._stamp: int | None = None
        self._checked: float | None = None
        self._unwritten_sign = ""
        self._unwritten_outcome: Callable[[Watch], None] | None = None
        self._unheard: list[tuple[Callable[[Watch], object], Path | None]] = [
            (partial(_ask_again, note), note) for note in unheard.left_in(folder)
        ]
        self._backlogs: dict[object, float] = {}
        self._outage = Outage(logger, "The psychopomp watch")
        self._trouble_began, self._language = 0.0, "en"
        self._alarms: dict[str, float] = {}
        self._stopping, self._woken = threading.Event(), threading.Event()

    def note_sign(self, source: str) -> None:
        """Safe on the gateway's loop. If the disk refuses, nothing moves until it has been written."""
        try:
            signs.leave(self._folder, source)
        except OSError:
            self._unwritten_sign = source
        if not (self.roster and self.roster.is_calm):
            self.wake()

    def wake(self) -> None:
        """This process may have changed something, so look now."""
        self._woken.set()

    def hear_later(self, message: Callable[[Watch], object], witness: str = "") -> None:
        """A witness's word that the disk refused, or other news. Nothing moves until it has been taken in.

        ``witness`` is the sender's identity, which is all of the message that outlives a restart.
        """
        if len(self._unheard) < _MOST_UNHEARD:
            self._unheard.append((message, unheard.leave(self._folder, witness) if witness else None))

    def await_backlog(self) -> Callable[[], object]:
        """Do nothing until what is returned has been called: the owner may have written meanwhile."""
        self._backlogs[token := object()] = self._stopwatch() + _LONGEST_BACKLOG
        return partial(self._backlogs.pop, token, None)

    @property
    def _is_catching_up(self) -> bool:
        return any(self._stopwatch() < until for until in list(self._backlogs.values()))

    def load_roster(self) -> Roster:
        named: tuple[str, ...] = ()
        with suppress(Refusal):
            named = self._load_profile().settings.owners
        self.roster = Roster.of(known_people(Store(self._folder)), named)
        return self.roster

    def stop(self) -> None:
        self._stopping.set()
        self.wake()

    def run(self) -> None:
        """Step at each tick, and whenever something has changed. Only the holder of the lock acts."""
        refresh_roster = never_raises(self.load_roster, "Reading psychopomp's list of people")
        step = never_raises(self.step, "Raising psychopomp's alarm")
        with ExitStack() as shift:
            is_on_duty, seen = False, None
            while not self._stopping.is_set():
                if not is_on_duty:
                    with suppress(OSError):
                        shift.enter_context(locked(self._folder / KEEPER_LOCK, timeout=0))
                        is_on_duty, self._lap_began = True, self._stopwatch()
                        pulse.beat(self._folder)
                situation = is_on_duty, self._situation()
                if self._has_changed() or situation != seen:
                    seen = situation
                    self._has_read_roster = False
                    if is_on_duty:
                        step()
                    if not self._has_read_roster:
                        refresh_roster()
                self._woken.wait(_POLL)
                self._woken.clear()

    def _situation(self) -> object:
        # While all is calm, a sign of life can wait for the tick, and an ordinary turn costs no write.
        sign = None if self.roster and self.roster.is_calm else _changed_at(self._folder / signs.FILE)
        return sign, self._transport.connected(), self._is_catching_up, self._stopwatch() // TICK

    def _has_changed(self) -> bool:
        """Whether the database has, since this was last asked."""
        before, self._stamp = self._stamp, _changed_at(self._database)
        return before != self._stamp

    def step(self) -> None:
        try:
            profile = self._load_profile()
            self._language = profile.language
            if profile.store.exists:
                self._check(profile)
                self._settle(profile)
                with self._turn(profile) as (watch, records):
                    _remind(profile, watch, records)
                self._has_changed()  # This step has seen all that so far, and its own write is no news.
                is_on = watch.state.phase not in ("resting", "carried") and not profile.is_isolated
                self.chores.start(profile, is_keeping_watch=is_on and not watch.is_cut_off)
                self._look_up(profile, recipients.to_look_up(watch))
                while not (self._stopping.is_set() or self._is_catching_up) and self._send_next(profile):
                    pulse.beat(self._folder)
        except Exception as error:
            self._lap_began = self._stopwatch()
            pulse.beat(self._folder, reason := str(error) if isinstance(error, Refusal) else describe(error))
            self._raise_alarm(reason)
        else:
            pulse.beat(self._folder)
            self._outage.ended()

    def _look_up(self, profile: Profile, envelopes: Sequence[Envelope]) -> None:
        """One address at a step, so that a slow platform holds nothing else up for long."""
        if address := next((e.address for e in envelopes if platform_of(e.address) in self._connected), ""):
            name = self._transport.name_at(address)
            with self._turn(profile) as (watch, _):
                recipients.looked_up(watch, address, name)

    def _check(self, profile: Profile) -> None:
        if self._checked is None or self._stopwatch() - self._checked >= DAY:
            with profile.store.reading() as records:
                records.check()
            self._checked = self._stopwatch()

    @contextmanager
    def _turn(self, profile: Profile, *, exact: bool = False) -> Iterator[tuple[Watch, Records]]:
        """A transaction that begins by counting time: once a tick, or to the moment if ``exact``."""
        if source := self._unwritten_sign:
            signs.leave(self._folder, source)
            self._unwritten_sign = ""
        with profile.writing() as (watch, records):
            for message, _ in (heard := self._unheard[:]):
                message(watch)
            now, connected = self._stopwatch(), self._transport.connected()
            if exact or now // TICK != self._lap_began // TICK or connected != self._connected:
                lap, throughout = now - self._lap_began, connected & self._connected
                self._lap_began, self._connected = now, connected
                if 0 <= lap <= LONGEST_LAP and not watch.is_idle:
                    listening = any(platform_of(chat.address) in throughout for chat in watch.state.chats)
                    watch.pass_time(lap, listening=listening)
            watch.state.connected = sorted(connected)
            watch.state.accounts |= self._transport.accounts()
            watch.advance()
            yield watch, records
            self.roster, self._has_read_roster = Roster.of(watch.state, profile.settings.owners), True
        del self._unheard[: len(heard)]
        for _, note in heard:
            if note:
                unheard.remove(note)

    def _send_next(self, profile: Profile) -> bool:
        with self._turn(profile) as (watch, records):
            if not (parcel := outbox.claim(watch, self._transport.is_ready)):
                return False
            try:
                contents = unpack(watch, records, profile.keys, parcel)
            except Refusal as fault:
                outbox.postponed(watch, parcel, "it cannot be opened")
                _sound_alarm(watch, str(fault))
                return True
        self._unwritten_outcome = sender.send_piece(self._transport, parcel, contents)
        self._settle(profile)
        if parcel.kind in CARRIED and not parcel.sent:
            self._sleep(_SECONDS_TO_SAY_STOP)
        return True

    def _settle(self, profile: Profile) -> None:
        """An outcome is kept until the disk takes it, so that a full disk causes no repeat."""
        if self._unwritten_outcome:
            with self._turn(profile, exact=True) as (watch, _):
                self._unwritten_outcome(watch)
            self._unwritten_outcome = None

    def _raise_alarm(self, reason: str) -> None:
        """The outbox cannot be used, so write directly: daily to the owner, and in time to the witnesses."""
        now = self._stopwatch()
        if self._outage.reason is None:
            self._trouble_began = now
        self._outage.began(reason)
        with suppress(Refusal):
            people = known_people(Store(self._folder))
            messages = [(chat.address, wording.paused(reason), DAY) for chat in people.chats]
            if now - self._trouble_began >= UNREACHABLE:
                messages += [
                    (
                        w.chat.address,
                        wording.stopped(wording.reader(language(w.language or self._language), w.name)),
                        UNREACHABLE,
                    )
                    for w in people.witnesses
                    if w.chat
                ]
            for address, text, gap in messages:
                if now >= self._alarms.get(address, now) and self._transport.is_ready(address):
                    self._alarms[address] = now + LONGEST_LAP
                    with suppress(SendFailed):
                        self._transport.send(address, text)
                        self._alarms[address] = now + gap


def _changed_at(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


def _ask_again(note: Path, watch: Watch) -> None:
    for witness in watch.witnesses:
        if witness.chat and unheard.is_from(note, respelled(witness.chat.identity)):
            witnesses.words_were_lost(watch, witness)


def _remind(profile: Profile, watch: Watch, records: Records) -> None:
    state = watch.state
    if fault := profile.keys.fault(watch.waiting):
        _sound_alarm(watch, fault)
    else:
        watch.drop(lambda parcel: parcel.kind == "alarm" and not _is_carrying(watch))
    if (
        profile.settings.weekly_page
        and state.chats
        and watch.is_at_ease
        and book.has_passed(book.WEEK, state.nudged_at, watch.now)
        and book.has_passed(DAY, state.offered_at, watch.now)
        and (kind := book.due(records.written(), watch.now))
    ):
        state.nudged_at = watch.now
        watch.queue("nudge", state.chats[0].address, wording.nudge(is_year=kind == "year"))


def _is_carrying(watch: Watch) -> bool:
    return watch.state.phase in PASSED and bool(watch.witnesses)


def _sound_alarm(watch: Watch, fault: str) -> None:
    """A letter cannot be opened. The rest of the watch carries on."""
    is_carrying = _is_carrying(watch)
    if book.has_passed(book.WEEK if is_carrying else DAY, watch.state.alarmed_at, watch.now):
        watch.state.alarmed_at = watch.now
        logger.error("%s", fault)
        watch.tell_owner("alarm", fault)
        if is_carrying:
            watch.tell(watch.bearer, "alarm", wording.stopped(watch.to(watch.bearer)))
