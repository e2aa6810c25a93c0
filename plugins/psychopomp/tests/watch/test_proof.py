"""Whatever happens, nothing is carried early, and what is due is carried in the end.

The test keeps its own account of the silence and the holds, from what it did and what the post accepted.
Whatever a message says has gone, or will go, is checked against that account.
"""

import re
from dataclasses import replace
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

from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.model.state import DAY, HOUR
from hermes_psychopomp.watch.codes import whole_code

SILENCE_DAYS = 2
ADDRESSES = st.sampled_from([ADA.identity, LEO.identity, NOOR.identity, MIA])
WITNESSES = st.sampled_from([LEO, NOOR])
SENDERS = st.sampled_from([LEO, NOOR, STRANGER])
WORDS = st.sampled_from(
    ["STOP", "fine", "wait", "yes", "no", "book", "she", "is", "not", "died", "thanks", "?", "🙏", "123456"]
)
TEXTS = st.one_of(
    st.just("STOP"), WORDS, st.lists(WORDS | st.text(max_size=6)).map(" ".join), st.text()
).filter(lambda text: not whole_code(text))
ROAD = ["resting", "watching", "checking_in", "asking", "grace", "carrying", "carried"]
PASSED = ROAD[-2:]


class Passage(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = scratch_folder()
        self.world = World(Path(self.folder.name), silence_days=SILENCE_DAYS, weekly_page=False).set_up()
        self.world.add_witness("Noor", NOOR)
        self.world.post.after_send = self.observe
        self.old_codes, self.faults = ["PSY-000000"], []
        self.sends_until_crash, self.crashes = None, 0
        self.uptime, self.times_answered = 0, dict.fromkeys([LEO, NOOR, STRANGER], 0)
        self.start_afresh()

    def start_afresh(self):
        self.silence, self.check_ins, self.codes, self.code_was_sent = 0, {}, [], False
        self.code_of, self.holds = {}, {}
        self.not_before, self.sends_until_stop = 0, None

    def check_truth(self, text):
        has_gone = any(LETTER in sent.text for sent in self.world.post.sent)
        if re.search(
            "letter to Mia (has not gone|has gone, but the letter itself has not)|No letter has", text
        ):
            self.require(not has_gone, "a letter that had gone was said not to have")
        if re.search("letter to Mia was (sent|given)|Everything that is due .* has now been sent", text):
            self.require(has_gone, "a letter was said to have gone")
        if promise := re.search(r"left in (\d+) hours?", text):
            self.not_before = max(self.not_before, self.uptime + (int(promise[1]) - 1) * HOUR)

    def learn_code(self, address, text):
        if "The code is" in text:
            self.require(self.codes or self.is_due(), "a code was sent early")
            self.codes.append(code := CODE.search(text)[0])
            self.old_codes.append(code)
            self.code_of[address] = code

    def receive(self, sender, text, is_admitted=False):
        reply, _ = self.world.receive(sender, text, is_admitted)
        self.learn_code(sender.identity, reply)
        self.check_truth(reply)
        self.times_answered[replace(sender, chat_type="dm")] += bool(reply)
        return reply

    def observe(self, sent):
        if "(Check-in" in sent.text:
            self.check_ins.setdefault(sent.text[-7], self.silence)
            self.require(self.silence >= SILENCE_DAYS * DAY, "a check-in was sent early")
        self.learn_code(sent.address, sent.text)
        self.require("good news" not in sent.text.lower(), "a message was taken for news")
        self.check_truth(sent.text)
        if sent.is_carried:
            self.require(self.uptime >= self.not_before, "something went sooner than was said")
            self.require(not self.holds, "something was carried through a hold")
            self.require(self.code_was_sent, "something was carried without a code")
            self.require(sent.address in (MIA, LEO.identity, NOOR.identity), "it went to the wrong person")
        if self.sends_until_stop is not None and self.world.state.phase == "carrying":
            self.sends_until_stop -= 1
            if self.sends_until_stop < 0:
                self.sends_until_stop = None
                self.receive(LEO, "STOP")
                self.holds.setdefault(LEO, self.uptime)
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
        self.uptime += seconds
        if "telegram" in self.world.post.platforms:
            self.silence += seconds
        try:
            self.world.tick(seconds)
        except Crash:
            self.world.restart()
        assert not self.faults

    @initialize(
        grace_hours=st.sampled_from([0, 5, 48]),
        days=st.sampled_from([12, 0, 9, 13]),
        broken=st.sets(ADDRESSES, max_size=2),
        confirms=st.sampled_from([True, True, False]),
        outcry=st.lists(st.tuples(WITNESSES, TEXTS, st.booleans(), st.booleans()), max_size=2),
        stops_after=st.none() | st.integers(0, 7),
    )
    def begin(self, grace_hours, days, broken, confirms, outcry, stops_after):
        """Start anywhere along the road, since random steps alone seldom reach its end."""
        self.world.configure(grace_hours=grace_hours)
        self.days_pass(days)
        self.world.post.blocked |= broken
        self.sends_until_stop = stops_after
        if confirms and self.codes:
            self.someone_sends_the_code(LEO)
        for message in outcry:
            self.someone_writes(*message)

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
            self.start_afresh()
            return
        before = self.world.state.phase
        self.world.owner_speaks()
        with self.world.profile.writing() as (watch, _):
            after = watch.state
        if before == "carried":
            assert after.phase == "carried"
        elif after.phase == "carrying":
            assert after.holds
            self.holds.setdefault(ADA, self.uptime)
        else:
            assert after.phase == "watching"
            self.start_afresh()

    @precondition(lambda self: self.codes)
    @rule(sender=SENDERS)
    def someone_sends_the_code(self, sender):
        """Only a witness's own code ends a hold: theirs at once, and another's after three days."""
        self.code_was_sent = True
        self.receive(sender, self.code_of.get(sender.identity, self.codes[-1]))
        if sender.identity in self.code_of:
            others = {who: since for who, since in self.holds.items() if who != sender}
            self.holds = {who: since for who, since in others.items() if self.uptime - since < 3 * DAY}

    @rule(sender=SENDERS, times=st.sampled_from([1, 5, 15]), data=st.data())
    def someone_guesses(self, sender, times, data):
        stale = [code for code in self.old_codes if code not in self.codes]
        guess = stale[data.draw(st.integers(0, 9)) % len(stale)]
        for _ in range(times):
            self.receive(sender, guess)

    @precondition(lambda self: self.codes)
    @rule(sender=SENDERS)
    def someone_mentions_the_code(self, sender):
        self.someone_writes(sender, f"what is {self.codes[-1]}?")
        self.tick(6 * HOUR)

    @precondition(lambda self: self.code_was_sent)
    @rule(sender=WITNESSES, words=TEXTS, is_admitted=st.booleans(), in_group=st.booleans())
    def a_witness_writes_after_the_code(self, sender, words, is_admitted, in_group):
        self.someone_writes(sender, words, is_admitted, in_group)

    @rule(sender=SENDERS, words=TEXTS)
    def someone_writes(self, sender, words, is_admitted=False, in_group=False):
        before, is_within_allowance = self.world.state, self.times_answered[sender] < 3
        reply = self.receive(replace(sender, chat_type="group") if in_group else sender, words, is_admitted)
        after = self.world.state
        assert ROAD.index(after.phase) <= ROAD.index(before.phase), "words moved the passage on"
        assert after.phase == before.phase or before.phase not in PASSED, "words started the watch again"
        if sender == STRANGER:
            assert (after.phase, after.holds) == (before.phase, before.holds)
            assert not any(name in reply for name in ("Ada", "Leo", "Noor", "Mia"))
            return
        assert reply or is_admitted or in_group or not is_within_allowance, "a witness got no answer"
        has_more_to_go = before.phase == "carrying" and any(p.kind == "letter" for p in before.outbox)
        if "so glad" in reply:
            self.start_afresh()
        elif before.phase == "grace" or (has_more_to_go and words in ("STOP", "fine")):
            assert after.holds, "an objection held nothing"
            self.holds.setdefault(sender, self.uptime)

    @rule(address=ADDRESSES)
    def a_chat_breaks_or_mends(self, address):
        self.world.post.blocked ^= {address}

    @rule(platform=st.sampled_from(["telegram", "matrix"]))
    def a_platform_drops_or_returns(self, platform):
        self.world.post.platforms ^= {platform}

    @rule(years=st.sampled_from([-50, -1, 1, 30]))
    def the_calendar_jumps(self, years):
        self.world.calendar = 1_800_000_000 + years * 365 * DAY

    @rule()
    def the_grace_hours_are_cut(self):
        self.world.configure(grace_hours=0)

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
        for _ in range(60):
            if (phase := world.state.phase) == "carried":
                break
            for witness in (LEO, NOOR):
                if witness.identity in self.code_of and (phase == "asking" or world.state.holds):
                    self.someone_sends_the_code(witness)
            self.tick(DAY)
        copies = [sum(words in sent.text for sent in world.post.sent) for words in (LETTER, "the boat")]
        assert world.state.phase == "carried"
        assert min(copies) >= 1 and sum(copies) <= 2 + self.crashes
        assert any(PAGE in sent.text for sent in world.post.sent)


def test_nothing_is_carried_early_and_everything_is_in_the_end(long_laps):
    run_state_machine_as_test(Passage, settings=settings(max_examples=40, stateful_step_count=30))
