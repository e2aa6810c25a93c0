"""Which recorded message each past one is. Each recorded message stands for one.

Ids decide where both have them. Otherwise the messages of a minute are aligned in their order, by sender and
words, and what is left over may still be a recorded message close in time.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from ..messages import Message
from ..vault import markup
from .holdings import Held
from .model import Past, PastChat, Source
from .staging import Extent
from .survey import NEAR_SECONDS
from .wording import Wording

NEAR_SECONDS_FOR_THE_BOT = 600
_SHORTEST_PART, _LONGEST_SINGLE_REPLY, _UNMISTAKABLE_WORDS = 40, 2000, 20
_LARGEST_TABLE, _MOST_NEIGHBOURS = 10_000, 200
_SAME, _SAME_FILE, _CHANGED = 1.0, 0.8, 0.65
_GAP = 0.6


class Arrival(NamedTuple):
    past: Past
    message: Message
    words: Wording

    @property
    def at(self) -> float:
        return self.message.time.timestamp()


@dataclass
class Aligner:
    source: Source
    about: PastChat
    extent: Extent
    """On the clock of the arrivals."""
    imported: Extent
    """What earlier imports from the same source have reached."""
    shifts: Sequence[int]
    aliases: set[tuple[str, str]]
    recorded_senders: dict[str, set[str]]
    """By source."""

    def __post_init__(self) -> None:
        self._senders = {markup.name(name) for name in self.extent.senders}

    def match(self, arrivals: Sequence[Arrival], held: Sequence[Held]) -> dict[int, Held]:
        """By each message's place in ``arrivals``."""
        found: dict[int, Held] = {}
        by_id = (
            {} if self.about.ids == "none" else {each.entry.id: each for each in held if each.entry.block_id}
        )
        for number, arrival in enumerate(arrivals):
            if same := by_id.get(arrival.message.id):
                found[number], same.is_taken = same, True
        held = [each for each in held if not each.is_taken]
        if len(found) == len(arrivals) or not held:
            return found
        said = {(each.at // 60, each.words.gist) for each in arrivals}

        def misses(shift: int) -> int:
            return sum(((each.at + shift) // 60, each.versions[0].gist) not in said for each in held)

        for shift in sorted(self.shifts, key=misses):
            self._by_order(arrivals, held, shift, found)
            self._by_nearness(arrivals, held, shift, found)
        return found

    def _by_order(
        self, arrivals: Sequence[Arrival], held: Sequence[Held], shift: int, found: dict[int, Held]
    ) -> None:
        minutes: dict[float, tuple[list[int], list[Held]]] = defaultdict(lambda: ([], []))
        for number in (number for number in range(len(arrivals)) if number not in found):
            minutes[arrivals[number].at // 60][0].append(number)
        for each in (each for each in held if each.source == self.source.name and not each.is_taken):
            minutes[(each.at + shift) // 60][1].append(each)
        for numbers, recorded in minutes.values():
            ours = [arrivals[number] for number in numbers]
            for place, other in self._aligned(ours, recorded, shift) if ours and recorded else ():
                found[numbers[place]], recorded[other].is_taken = recorded[other], True

    def _aligned(self, ours: list[Arrival], theirs: list[Held], shift: int) -> Iterator[tuple[int, int]]:
        """The best pairing that keeps both orders. Either side may begin or end before the other."""

        def likeness(place: int, other: int) -> float:
            seconds = ours[place].at % 60 // 1, theirs[other].at % 60
            return (
                0
                if all(seconds) and abs(seconds[0] - seconds[1]) > 1
                else self._likeness(ours[place], theirs[other], shift)
            )

        alike = 0
        while alike < min(len(ours), len(theirs)) and likeness(alike, alike) > _SAME:
            alike += 1
        if alike == len(ours) == len(theirs) or len(ours) * len(theirs) > _LARGEST_TABLE:
            yield from ((place, place) for place in range(alike))
            return
        # A message without a pair counts against a reading, unless the other side begins or ends here.
        (lead, trail), (their_lead, their_trail) = (
            [_GAP * (end // 60 != at // 60) for end in (other.first, other.last)]
            for other, at in ((self.imported, theirs[0].at), (self.extent, ours[0].at))
        )
        best: dict[tuple[int, int], tuple[float, tuple[tuple[int, int], ...]]] = {}
        for place, other in product(range(len(ours) + 1), range(len(theirs) + 1)):
            if not (place and other):
                best[place, other] = -place * lead - other * their_lead, ()
                continue
            steps = [
                (score - _GAP, pairs) for score, pairs in (best[place - 1, other], best[place, other - 1])
            ]
            if weight := likeness(place - 1, other - 1):
                score, pairs = best[place - 1, other - 1]
                steps.append((score + weight, (*pairs, (place - 1, other - 1))))
            best[place, other] = max(steps, key=lambda step: step[0])
        ends = (
            (score - (len(ours) - place) * trail - (len(theirs) - other) * their_trail, pairs)
            for (place, other), (score, pairs) in best.items()
            if place == len(ours) or other == len(theirs)
        )
        # With nothing paired, messages that are gone may have outweighed one that is not.
        yield from max(ends, key=lambda step: step[0])[1] or best[len(ours), len(theirs)][1]

    def _by_nearness(
        self, arrivals: Sequence[Arrival], held: Sequence[Held], shift: int, found: dict[int, Held]
    ) -> None:
        free = sorted((each for each in held if not each.is_taken), key=lambda each: each.at)
        times, pairs = [each.at + shift for each in free], []
        by_gist: dict[str, list[Held]] = defaultdict(list)
        for each in free:
            by_gist[each.versions[-1].gist].append(each)
        for number, arrival in enumerate(arrivals if free else ()):
            if number in found:
                continue
            reach = NEAR_SECONDS_FOR_THE_BOT if arrival.message.is_outbound else NEAR_SECONDS
            near = free[bisect_left(times, arrival.at - reach) : bisect_left(times, arrival.at + reach + 60)]
            for each in (
                near if len(near) <= _MOST_NEIGHBOURS else by_gist[arrival.words.gist][:_MOST_NEIGHBOURS]
            ):
                apart, weight = abs(each.at + shift - arrival.at), self._likeness(arrival, each, shift)
                if each.source == self.source.name:  # Its own minute has had its turn.
                    is_sure = self._is_inside(each, shift) or len(arrival.words.gist) >= _UNMISTAKABLE_WORDS
                    # An app that leaves no trace of a deletion also gives everyone the same time.
                    weight *= weight >= _SAME_FILE and is_sure and (apart <= 1 or not self.about.is_complete)
                if weight and apart < reach + 60:
                    pairs.append((-round(weight, 1), apart, number, each))
        for *_, number, each in sorted(pairs, key=lambda pair: pair[:3]):
            if number not in found and not each.is_taken:
                # The bot's long reply is one message here and several there.
                is_long = each.is_outbound and len(each.versions[0].gist) >= _LONGEST_SINGLE_REPLY
                found[number], each.is_taken = each, not is_long

    def _is_inside(self, held: Held, shift: int) -> bool:
        return self.extent.first // 60 < (held.at + shift) // 60 < self.extent.last // 60

    def _is_sender(self, message: Message, held: Held) -> bool | None:
        """None if nothing tells. A phone's export has the names of its address book."""
        if message.sender_id and held.sender_id:
            return message.sender_id == held.sender_id
        ours, theirs = markup.name(message.sender), held.entry.sender
        if ours == theirs or (message.sender, theirs) in self.aliases:
            return True
        is_other = theirs in self._senders or ours in self.recorded_senders[held.source]
        return False if is_other and not (message.is_outbound or held.is_outbound) else None

    def _likeness(self, arrival: Arrival, held: Held, shift: int) -> float:
        """0 if they are different messages."""
        past, message, words = arrival
        latest, is_sender = held.versions[-1], self._is_sender(message, held)
        is_live, is_same_source = not held.source, held.source == self.source.name
        if is_sender is False or (message.is_outbound and not held.is_outbound and is_live):
            return 0
        if held.entry.id == message.id and self.about.ids != "none":
            return _SAME
        if self._have_real_ids(message, held):
            return 0
        if words.is_withheld or latest.is_withheld:
            return _CHANGED * bool(is_sender or message.is_outbound or words.gist == latest.gist)
        if held.is_outbound and not is_same_source:
            return _SAME * _is_same_reply(words.gist, latest.gist)
        if words.gist and any(words.gist == version.gist for version in held.versions):
            return (
                _SAME
                + 0.02 * bool(is_sender)
                + 0.02 * any(words.exact == each.exact for each in held.versions)
            )
        if words.media and latest.media and (is_sender or is_live):
            is_vague = not {words.media, latest.media}.isdisjoint(("media", "message"))
            is_place = words.media == "location"
            if (is_vague or words.media == latest.media) and (is_place or not (words.gist and latest.gist)):
                return _SAME_FILE + 0.25 * (words == latest and past.file_name == held.entry.file_name)
        if not is_sender:
            return 0
        if words == latest:
            return _SAME + 0.04
        is_marked = (
            words.is_deleted or held.is_deleted or words.is_edited or latest.is_edited or past.edited_at
        )
        is_same_second = is_same_source and held.at % 60 and int(arrival.at) == int(held.at + shift)
        may_be_gone = is_same_second or (is_same_source and self._is_inside(held, shift))
        has_mention = "@" in message.text and "@" in held.entry.text
        similarity = SequenceMatcher(None, words.gist[:200], latest.gist[:200]).ratio()
        is_changed = is_marked or "message" in (words.media, latest.media)
        is_changed = is_changed or ((may_be_gone or has_mention) and similarity >= 0.6)
        return (_CHANGED + 0.1 * similarity) * bool(is_changed and abs(held.at + shift - arrival.at) < 90)

    def _have_real_ids(self, message: Message, held: Held) -> bool:
        is_made_up = any(each.startswith(("syn:", "out:", "uid:")) for each in (message.id, held.entry.id))
        is_recorded_so = held.entry.block_id and not held.is_outbound and held.source != "hermes"
        return bool(
            self.about.ids == "platform" and self.source.is_verbatim and is_recorded_so and not is_made_up
        )


def _is_same_reply(ours: str, theirs: str) -> bool:
    # A platform numbers the lists of the bot's Markdown itself.
    short, long = sorted((re.sub(r"\d", "", text) or text for text in (ours, theirs)), key=len)
    return short == long or (len(short) >= _SHORTEST_PART and short in long)
