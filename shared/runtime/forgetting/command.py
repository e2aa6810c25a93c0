"""``/forget``: it lists what holds some words, and removes it when the same person then says so."""

import re
import time
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

from ..hermes.caller import Caller, current_caller
from ..hermes.failures import describe
from ..hermes.peers import Peer, open_keepers
from ..hermes.replies import inert
from ..privacy.redact import redact
from ..settings.parsers import SettingsError
from .history import OUT_OF_REACH, History
from .keepers import Keeper, Sought, Trace
from .memory import BuiltInMemory
from .sought import Words, spelled

_USAGE = (
    "Send /forget and a few words, such as /forget sertraline. You are shown what holds them all, and "
    "nothing is removed until you answer."
)
_LONGEST, _LISTED, _SHOWN = 500, 20, 120
_ANSWER_SECONDS = 30 * 60
_PICKS = re.compile(r"(?:yes\W*)?(\d{1,2}(?:(?:\s*[,-]\s*|\s+(?:and\s+)?)\d{1,2})*)\.?")
_OUT_OF_REACH = (*OUT_OF_REACH, "other people's private chats with the agent")


class Store(Protocol):
    def find(self, sought: Sought) -> Iterable[Trace]: ...
    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]: ...


@dataclass
class _Item:
    """One wording, wherever it is kept."""

    words: str
    author: str
    traces: list[tuple[str, Trace]] = field(default_factory=list)


@dataclass
class _Listing:
    sought: Words
    stores: dict[str, Store]
    items: list[_Item] = field(default_factory=list)
    unsearched: list[str] = field(default_factory=list)
    made: float = field(default_factory=time.monotonic)


class ForgetCommand:
    def __init__(self) -> None:
        self._listings: dict[Caller, _Listing] = {}

    def run(self, typed: str, peers: Iterable[Peer]) -> str:
        try:
            return inert(self._answer(typed.strip(), peers, current_caller()))
        except SettingsError as error:
            return str(error)

    def _answer(self, typed: str, peers: Iterable[Peer], caller: Caller) -> str:
        keepers: dict[str, Keeper] = open_keepers(peers)
        refusals = {name: reason for name, keeper in keepers.items() if (reason := keeper.refusal(caller))}
        if len(refusals) == len(keepers):
            return next(iter(refusals.values()))
        listing, answer = self._listings.get(caller), typed.lower().rstrip(".!")
        if listing and time.monotonic() - listing.made > _ANSWER_SECONDS:
            listing = None
        if answer in ("no", "cancel"):
            self._listings.pop(caller, None)
            return "Nothing was removed."
        if answer in ("yes", "y", "all") or _PICKS.fullmatch(answer):
            return (
                self._remove(listing, answer, caller)
                if listing
                else f"No list is waiting for an answer. {_USAGE}"
            )
        if len(typed) > _LONGEST:
            return f"That is over {_LONGEST} characters. A few of its words are enough."
        if answer == "help" or not spelled(typed).strip():
            return _USAGE
        allowed = {name: keeper for name, keeper in keepers.items() if name not in refusals}

        @cache
        def is_owner(person: Caller) -> bool:
            alone = Caller(person.origin, person.platform, person.user_id, "D", "dm")
            return any(not keeper.refusal(alone) for keeper in allowed.values())

        # The history comes last, both to join the wordings found before it and to be compacted after them.
        stores: dict[str, Store] = {**allowed, "Hermes's memory": BuiltInMemory()}
        stores |= {"Hermes's history": History(is_owner)}
        listing = self._listings[caller] = _search(Words(typed), stores)
        listing.unsearched += [f"{name}, which has another owner" for name in refusals]
        return _shown(listing)

    def _remove(self, listing: _Listing, answer: str, caller: Caller) -> str:
        picked = [item for item in listing.items if answer == "all" or not item.author]
        if picks := _PICKS.fullmatch(answer):
            spans = re.findall(r"(\d+)(?:\s*-\s*(\d+))?", picks[1])
            numbers = {
                number for first, last in spans for number in range(int(first), int(last or first) + 1)
            }
            if not numbers or not numbers <= set(range(1, min(len(listing.items), _LISTED) + 1)):
                return f"Nothing was removed: the list has {min(len(listing.items), _LISTED)} numbers."
            picked = [listing.items[number - 1] for number in sorted(numbers)]
        if not picked:
            return "Nothing was removed: nothing on the list is yours or the agent's."
        places: Counter[str] = Counter()
        remaining, failures = [*listing.unsearched], []
        for name, store in listing.stores.items():
            traces = [trace for item in picked for holder, trace in item.traces if holder == name]
            try:
                if traces or isinstance(store, History):
                    remaining += store.forget(listing.sought, {trace.key for trace in traces})
                places.update(trace.place for trace in traces)
            except Exception as error:  # The other stores should forget all the same.
                failures.append(
                    f"It is still in {name}: {describe(error)}. Send the same answer to try again."
                )
        if not failures:
            del self._listings[caller]
        left = len(listing.items) - len(picked)
        return "\n\n".join(
            [
                f"Removed from {_counted(places)}." if places else "Nothing was removed.",
                *failures,
                *[f"{left} on the list stayed."] * bool(left),
                f"Out of my reach: {'; '.join(dict.fromkeys([*_OUT_OF_REACH, *remaining]))}.",
            ]
        )


def _search(sought: Words, stores: dict[str, Store]) -> _Listing:
    listing, items = _Listing(sought, stores), dict[tuple[str, bool], _Item]()
    for name, store in stores.items():
        try:
            traces = list(store.find(sought))
        except Exception as error:
            listing.unsearched.append(f"{name}, which could not be searched ({describe(error)})")
            continue
        for trace in traces:
            words = " ".join(sought.sentences_in(trace.text)) or trace.text
            key = own = spelled(words), bool(trace.author)
            if (
                isinstance(store, History) and own not in items
            ):  # A tool or a plugin has put a label before it.
                quoted = (other for other in items if other[0] in own[0] and other[0].count(" ") > 3)
                key = max(quoted, key=lambda other: len(other[0]), default=own)
            items.setdefault(key, _Item(words, trace.author)).traces.append((name, trace))
    listing.items = sorted(items.values(), key=lambda item: bool(item.author))
    return listing


def _shown(listing: _Listing) -> str:
    unsearched = [f"Not searched: {'; '.join(listing.unsearched)}."] * bool(listing.unsearched)
    if not listing.items:
        return "\n\n".join(["Nothing holds all of those words. Fewer words find more.", *unsearched])
    lines = []
    for number, item in enumerate(listing.items[:_LISTED], 1):
        words = " ".join(redact(item.words).split())
        by = f", by {item.author}" if item.author else ""
        places = _counted(Counter(trace.place for _, trace in item.traces))
        lines.append(f"{number}. “{words[:_SHOWN]}{'…' * (len(words) > _SHOWN)}”{by}: {places}")
    if rest := listing.items[_LISTED:]:
        places = _counted(Counter(trace.place for item in rest for _, trace in item.traces))
        lines.append(f"And {len(rest):,} more: {places}. More words find fewer.")
    choices = "/forget yes removes these for good. /forget 1 3 would remove only those numbers."
    if any(item.author for item in listing.items):
        choices += " What other people wrote stays, unless you give its number or send /forget all."
    return "\n\n".join(["\n".join(lines), *unsearched, choices])


def _counted(places: Counter[str]) -> str:
    return ", ".join(
        place if count == 1 else f"{place} ({count:,})" for place, count in places.most_common(8)
    ) + (" and elsewhere" * (len(places) > 8))
