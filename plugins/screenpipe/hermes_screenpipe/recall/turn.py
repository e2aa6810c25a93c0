"""What joins a turn: the main spells for a question about a period, and excerpts for any other."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from .._shared.text.dates import DateError
from .._shared.text.folding import fold, words
from .._shared.text.periods import Clock, Period
from .._shared.text.ranges import read_period
from ..activity.bars import name_of, title_of
from ..activity.spells import IDLE, Span, Spell, Stretch, spells
from ..activity.timeline import Timeline, in_words
from ..activity.words import DOING, MEASURING, MEETING_WORDS, SAYING
from ..evidence.privacy import one_line
from ..question.intent import Intent
from ..question.reading import Question, read_question
from ..server.captures import Excerpt, Meeting
from ..server.client import Client, Lookup
from ..server.faults import Fault
from . import act
from .act import Recall
from .injection import block, injection, room_in
from .periods import LONGEST_PERIOD, span_of
from .retrieval import search_range

_SECONDS_TO_RANK = 0.1
_EXCERPTS, _SPELLS = 5, 4
_SHARE_FOR_THE_TIMELINE = 0.85
_RANGE_WORDS = frozenset({"between", "from", "since"})
_WHOLE_CALL = "(Excerpts only: screenpipe_transcript has the whole call.)"


class Addition(NamedTuple):
    context: str | None
    fault: Fault | None = None
    """Why no computer answered."""


def for_turn(recall: Recall, message: str, intent: Intent) -> Addition | None:
    """None when the message gives nothing to look for."""
    deadline = time.monotonic() + act.TURN_SECONDS - _SECONDS_TO_RANK
    recall, text = replace(recall.asking(message), is_turn=True), fold(message)
    question = read_question(message, intent, recall.clock)
    asks_what_i_did = bool(question.period and intent.witnessed and question.is_about_activity)
    try:
        if about_a_period := _about_a_period(recall, question, text, intent, deadline):
            return Addition(block(about_a_period))
        if not (question.has_subject or asks_what_i_did):
            return None
        span = search_range(question, recall.clock.now, recall.settings.history_hours)
        excerpts = recall.find(question, span, _EXCERPTS, deadline - time.monotonic()).excerpts
    except Fault as fault:
        return Addition(None, fault)
    is_about_a_call = MEETING_WORDS.search(text) and any(excerpt.spoken for excerpt in excerpts)
    budget = recall.settings.injection_char_budget
    return Addition(injection(excerpts, budget, recall.clock, _WHOLE_CALL if is_about_a_call else ""))


def _about_a_period(
    recall: Recall, question: Question, text: str, intent: Intent, deadline: float
) -> list[str]:
    """No lines for a question that a search answers better."""
    clock, is_measuring = recall.clock, bool(MEASURING.search(text))
    if not (is_measuring or intent.witnessed):
        return []
    period, naming = _closing_period(text, clock)
    asks_what_i_did = bool((period or question.period) and question.is_about_activity)
    period = period or question.period or Period(clock.at(clock.today), clock.now)
    subject = {
        term.text
        for term in question.terms
        if not (DOING.fullmatch(term.text) or MEETING_WORDS.fullmatch(term.text) or term.text in naming)
    }
    span = span_of(period, clock)
    is_a_moment = period.is_moment or period.slack > 4 * (period.end - period.start)
    if not (len(subject) <= 3 if is_measuring else asks_what_i_did and not subject and not is_a_moment):
        return []
    if SAYING.search(text) or not timedelta() < span[1] - span[0] <= LONGEST_PERIOD:
        return []
    timeline = recall.timeline(span, (deadline - time.monotonic()) * _SHARE_FOR_THE_TIMELINE)
    room = room_in(recall.settings.injection_char_budget)
    if subject:
        total, details = _time_on(subject, timeline), []
    elif MEETING_WORDS.search(text):
        count = len(timeline.meetings)
        total = (
            f"{in_words(timeline.time_in(timeline.meetings))} in {count or ''} meeting{'s' * (count != 1)}"
        )
        details = list(_meetings(timeline))
    else:
        total = f"{in_words(timeline.time_in(timeline.stretches))} at the screen" * bool(timeline.stretches)
        total += f", {in_words(timeline.time_in(timeline.meetings))} in meetings" * bool(timeline.meetings)
        details = []
    if not total or not (timeline.stretches or timeline.meetings):
        return []
    lines = [one_line(f"{timeline.between(*span)}: {total.lstrip(', ')}.{_shortfall(timeline)}")]
    if (room := room - len(lines[0]) - 1) < 0:
        return []
    if not (subject or MEETING_WORDS.search(text)):
        details = _main_spells(recall, timeline, room, 0 if is_measuring else deadline - time.monotonic())
    for detail in details:
        if len(detail) < room:
            lines.append(detail)
            room -= len(detail) + 1
    return lines


def _closing_period(text: str, clock: Clock) -> tuple[Period | None, str]:
    """A range at the question's end, such as "between 1pm and 3pm" or "since Monday", and its words."""
    ending = text.rstrip("?!. ").split()[-8:]
    for first in range(len(ending)) if _RANGE_WORDS.intersection(ending) else ():
        named = [word for word in ending[first:] if word not in ("between", "from")]
        with suppress(DateError):
            if _RANGE_WORDS.intersection(ending[first:]):
                return read_period(" ".join(named), clock), " ".join(ending[first:])
    return None, ""


def _shortfall(timeline: Timeline) -> str:
    missing = [server.name for server in timeline.replies.faults]
    missing += [f"the time before {timeline.clock.label(timeline.since)}"] * (
        timeline.since > timeline.span[0]
    )
    return f" Incomplete: {' and '.join(missing)} could not be read." * bool(missing)


def _time_on(subject: set[str], timeline: Timeline) -> str:
    """Only what the question names, as an app, a window's title, or a meeting."""
    places = {stretch.place for stretch in timeline.stretches if not stretch.place.is_private}
    named = {place for place in places if subject <= set(words(f"{place.app} {place.window} {place.device}"))}
    parts: list[Stretch | Meeting] = [
        *(stretch for stretch in timeline.stretches if stretch.place in named),
        *(m for m in timeline.meetings if subject <= set(words(" ".join([m.title, m.app, *m.speakers])))),
    ]
    apps = ", ".join(sorted({name_of(place) for place in named})[:4]) or "meetings"
    total = f'{in_words(timeline.time_in(parts))} matching "{" ".join(sorted(subject))}", in {apps}'
    return total * bool(parts)


def _meetings(timeline: Timeline) -> Iterator[str]:
    for meeting in timeline.meetings:
        people = f", with {', '.join(meeting.speakers[:5])}" * bool(meeting.speakers)
        when = " ".join(filter(None, [timeline.between(meeting.start, meeting.end), meeting.device]))
        yield f"{in_words(timeline.time_in([meeting]))}: [{when}] {title_of(meeting)}{people}"


def _main_spells(recall: Recall, timeline: Timeline, room: int, seconds: float) -> list[str]:
    """The longest first, each with its window and, if there is time, a line of what that showed."""
    longest = sorted(spells(timeline.stretches, 3 * IDLE), key=lambda spell: (spell.length, spell.end))[::-1]
    main = [spell for spell in longest[:_SPELLS] if spell.length >= longest[0].length / 20]
    samples: dict[int, Excerpt] = {}

    def sample(client: Client) -> None:
        for number, spell in enumerate(main):
            if spell.place.device == client.server.name and not spell.place.is_private:
                samples.update((number, excerpt) for excerpt in _sample(recall, client, spell))

    if seconds > 0:
        with suppress(Fault):
            replace(recall, servers=tuple(timeline.replies.given)).ask(seconds, sample)
    lines = []
    for number, spell in enumerate(main):
        share = room // (len(main) - number) - 1
        place = spell.place
        line = f"{in_words(spell.length)}: [{timeline.clock.label(spell.start)} {name_of(place)}] "
        line += place.window[: max(30, share - len(line))]
        if number in samples and (width := share - len(line) - 3) >= 30:
            line += " | " * bool(place.window) + one_line(samples[number].text(width))
        lines.append(line.strip())
        room -= len(line) + 1
    return lines


def _sample(recall: Recall, client: Client, spell: Spell) -> list[Excerpt]:
    """From the end of the longest stretch in its main window."""
    place = spell.place
    spans: list[Span] = [stretch[:2] for stretch in spell.stretches if stretch.place == place]
    start, end = max(spans, key=lambda span: span[1] - span[0])
    frames = client.search(Lookup(), start, end, 4).captures
    evidence = recall.evidence(Question())
    evidence.add([frame for frame in frames if frame.is_focused and frame.at < end], client.seconds_left)
    return [evidence.excerpt(hit) for hit in evidence.hits()[:1]]
