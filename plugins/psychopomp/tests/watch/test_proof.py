"""Whatever happens, nothing is carried early, and what is due is carried in the end.

The test keeps its own account of the silence, from what it did and what the post accepted.
"""

from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)
from world import ADA, LEO, LETTER, MIA, NOOR, PAGE, STRANGER, Crash, World, scratch_folder

from hermes_psychopomp._shared.confidential import CODE
from hermes_psychopomp.watch.state import DAY, HOUR

SILENCE_DAYS = 2
ADDRESSES = st.sampled_from([ADA.identity, LEO.identity, NOOR.identity, MIA])
SENDERS = st.sampled_from([LEO, NOOR, STRANGER])


class Passage(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = scratch_folder()
        self.world = World(Path(self.folder.name), silence_days=SILENCE_DAYS, weekly_page=False).set_up()
        self.world.add_witness("Noor", NOOR)
        self.world.post.after_send = self.observe
        self.old_codes, self.faults = ["PSY-000000"], []
        self.sends_until_crash, self.crashes = None, 0
        self.start_afresh()

    def start_afresh(self):
        self.silence, self.check_ins, self.codes, self.code_was_sent = 0, {}, [], False

    def observe(self, sent):
        if "(Check-in" in sent.text:
            self.check_ins.setdefault(sent.text[-7], self.silence)
            self.require(self.silence >= SILENCE_DAYS * DAY, "a check-in was sent early")
        if "The code is" in sent.text:
            self.require(self.codes or self.is_due(), "a code was sent early")
            self.codes.append(code := CODE.search(sent.text)[0])
            self.old_codes.append(code)
        if sent.is_carried:
            self.require(self.code_was_sent, "something was carried without a code")
            self.require(sent.address in (MIA, LEO.identity, NOOR.identity), "it went to the wrong person")
        if self.sends_until_crash is not None:
            self.sends_until_crash -= 1
            if self.sends_until_crash < 0:
                self.sends_until_crash, self.crashes = None, self.crashes + 1
                raise Crash

    def require(self, condition, fault):
        """An assertion here would look like a failed send, and be swallowed."""
        if not condition:
            self.faults.append(fault)

    def is_due(self):
        moments = sorted(self.check_ins.values())
        if len(moments) == 3:
            gaps = [
                later - earlier for earlier, later in zip(moments, [*moments[1:], self.silence], strict=True)
            ]
            if moments[0] >= SILENCE_DAYS * DAY and min(gaps) >= 3 * DAY:
                return True
        # Otherwise 28 days must have gone by in which a check-in was due and none was accepted.
        fell_due = [SILENCE_DAYS * DAY, *(moment + 3 * DAY for moment in moments)]
        accepted = [*moments, self.silence]
        return any(end - start >= 28 * DAY for start, end in zip(fell_due, accepted, strict=True))

    def tick(self, seconds):
        if "telegram" in self.world.post.platforms:
            self.silence += seconds
        try:
            self.world.tick(seconds)
        except Crash:
            self.world.restart()
        assert not self.faults

    @initialize(
        grace_hours=st.sampled_from([0, 5]),
        days=st.sampled_from([0, 9, 12]),
        broken=st.sets(ADDRESSES, max_size=2),
        confirms=st.booleans(),
    )
    def begin(self, grace_hours, days, broken, confirms):
        """Start anywhere along the road, since random steps alone seldom reach its end."""
        self.world.configure(grace_hours=grace_hours)
        self.days_pass(days)
        self.world.post.blocked |= broken
        if confirms and self.codes:
            self.someone_sends_the_code(LEO)

    @rule(days=st.sampled_from([1, 3, 15]))
    def days_pass(self, days):
        for _ in range(days):
            self.tick(DAY)

    @rule(seconds=st.sampled_from([30, HOUR]))
    def moments_pass(self, seconds):
        self.tick(seconds)

    @rule(rests=st.booleans())
    def owner_returns(self, rests):
        if rests:
            self.world.service.rest()
            self.world.service.watch()
        else:
            self.world.owner_speaks()
        self.start_afresh()

    @precondition(lambda self: self.codes)
    @rule(sender=SENDERS)
    def someone_sends_the_code(self, sender):
        self.code_was_sent = True
        self.world.receive(sender, self.codes[-1])

    @rule(sender=SENDERS, times=st.sampled_from([1, 5, 15]), data=st.data())
    def someone_guesses(self, sender, times, data):
        stale = [code for code in self.old_codes if code not in self.codes]
        guess = stale[data.draw(st.integers(0, 9)) % len(stale)]
        for _ in range(times):
            self.world.receive(sender, guess)

    @precondition(lambda self: self.codes)
    @rule(sender=SENDERS)
    def someone_mentions_the_code(self, sender):
        self.world.receive(sender, f"what is {self.codes[-1]}?")
        self.tick(6 * HOUR)

    @rule(sender=SENDERS, words=st.sampled_from(["hello", "WAIT", "FINE"]))
    def someone_writes(self, sender, words):
        reply, _ = self.world.receive(sender, words)
        if "so glad" in reply:
            self.start_afresh()

    @rule(address=ADDRESSES)
    def a_chat_breaks_or_mends(self, address):
        self.world.post.blocked ^= {address}

    @rule(platform=st.sampled_from(["telegram", "matrix"]))
    def a_platform_drops_or_returns(self, platform):
        self.world.post.platforms ^= {platform}

    @rule(years=st.sampled_from([-50, -1, 1, 30]))
    def the_calendar_jumps(self, years):
        self.world.calendar = 1_800_000_000 + years * 365 * DAY

    @rule(restarts=st.booleans())
    def the_machine_is_off(self, restarts):
        self.world.stopwatch += 90 * DAY
        if restarts:
            self.world.restart()

    @rule(sends=st.integers(0, 4))
    def a_crash_is_coming(self, sends):
        self.sends_until_crash = sends

    def teardown(self):
        with self.folder:
            if not self.faults:
                self.everything_is_carried_in_the_end()

    def everything_is_carried_in_the_end(self):
        world = self.world
        world.post.blocked.clear()
        world.post.platforms |= {"telegram", "matrix"}
        for _ in range(40):
            if (phase := world.state.phase) == "carried":
                break
            if phase == "asking" and self.codes:
                self.someone_sends_the_code(LEO)
            self.tick(DAY)
        copies = [sum(words in sent.text for sent in world.post.sent) for words in (LETTER, "the boat")]
        assert world.state.phase == "carried"
        assert min(copies) >= 1 and sum(copies) <= 2 + self.crashes
        assert any(PAGE in sent.text for sent in world.post.sent)


def test_nothing_is_carried_early_and_everything_is_in_the_end(long_laps):
    run_state_machine_as_test(Passage, settings=settings(max_examples=50, stateful_step_count=30))
