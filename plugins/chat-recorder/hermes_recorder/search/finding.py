"""One search of the index, by relevance or by date."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .._shared.search.index import Index
from .._shared.search.ranking import Item
from .._shared.search.terms import keywords
from .._shared.text.folding import WORD
from . import items
from .directory import Selection
from .items import Found

_WORDS_CHECKED = 12
_ALIKE = 0.4
_SHORT, _MOST_WITH_CONTEXT = 80, 10
_SAME_TALK = 3 * 3600


@dataclass
class Finder:
    index: Index
    selection: Selection
    """What the asker should know is added to its notes."""
    asking: tuple[str, str]
    patience: float

    def find(self, query: str, limit: int, sort: str) -> tuple[list[Item], int]:
        within, notes = self.selection.filters, self.selection.notes
        if any(names is not None and not names for names in (within.scopes, within.people)):
            return [], 0
        sought = set(keywords(query))
        said = [word for word in dict.fromkeys(WORD.findall(query)) if sought.intersection(keywords(word))]
        absent = [
            word for word in said[:_WORDS_CHECKED] if not self._shown(self.index.some_with(word, within))
        ]
        if absent:
            notes.append(f"None of the messages searched has the word {' or '.join(absent)}.")
        if sort != "best" and (not said or absent != said):
            present = query if '"' in query or not absent else " ".join(w for w in said if w not in absent)
            held, total = self.index.in_order(present, within, 2 * limit + 1, newest_first=sort == "newest")
            if shown := self._shown(each for each in held if each.weight > items.LEAST_WEIGHT):
                if (total := total - len(held) + len(shown)) > limit:
                    notes.append(f"{total:,} messages match, and these are the {sort}.")
                return shown[:limit], total
        best = self._best(query, limit)
        return best if sort == "best" else sorted(
            best, key=lambda each: each.at, reverse=sort == "newest"
        ), len(best)

    def with_context(self, found: list[Found]) -> list[Found]:
        """A short line comes with the one before it, and a question with the one after it."""
        shown = {hit.ref for hit in found}

        def line(hit: Found, before: int, after: int) -> str:
            others = (item for item in self.index.around(hit.ref, before, after) if item.key not in shown)
            for item in self._shown(others):
                other = items.found(item, None)
                is_near = other.chat == hit.chat and abs(item.at - hit.time.timestamp()) < _SAME_TALK
                if is_near and item.weight == 1 and (said := other.text or other.machine_text):
                    return f"{other.sender}: {said}"
            return ""

        def understood(hit: Found) -> Found:
            said = (hit.text or hit.machine_text).strip()
            before = line(hit, 1, 0) if len(said) < _SHORT else ""
            return replace(
                hit, before=before, after=line(hit, 0, 1) if said.endswith(("?", "？", "؟")) else ""
            )

        return [*map(understood, found[:_MOST_WITH_CONTEXT]), *found[_MOST_WITH_CONTEXT:]]

    def _best(self, query: str, limit: int) -> list[Item]:
        within = self.selection.filters
        hits = self.index.search(
            query,
            2 * limit + 1,
            scopes=within.scopes,
            people=within.people,
            since=within.since,
            until=within.until,
            patience=self.patience,
        )
        # The bot's "Noted." stands next to every question, and must not pass on its neighbour's words.
        return self._shown(
            hit.item
            for hit in hits
            if not hit.is_borrowed or hit.item.weight == 1 or (hit.similarity or 0) > _ALIKE
        )[:limit]

    def _shown(self, held: Iterable[Item]) -> list[Item]:
        """A sync tool's conflict copy holds the same messages as its note."""
        copies: dict[object, list[Item]] = {}
        for item in held:
            if items.message_in(item) != self.asking:
                copies.setdefault((item.at, item.who, item.text, item.data), []).append(item)
        return [min(same, key=lambda item: len(item.key)) for same in copies.values()]
