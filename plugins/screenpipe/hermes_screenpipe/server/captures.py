"""A frame of the screen or a stretch of speech, and the excerpt of one that a reader is shown."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from textwrap import wrap
from typing import NamedTuple

from .._shared.text.folding import words

AUDIO = "audio"
_LONGEST_PASSAGE = 200
_SENTENCE_END = re.compile(r"(?<=\w\w\w[.!?])\s+(?=[^a-z\d])|(?<=[。！？])|\s{2,}")
_BROWSER = re.compile(
    r"\b(?:chrome|chromium|firefox|safari|(?:ms)?edge|brave|opera|vivaldi|arc)\b", re.IGNORECASE
)
PAUSE = timedelta(seconds=40)
_MOST_UTTERANCES = 8
_ECHO_DELAY, _ECHO_LIKENESS = timedelta(seconds=1.5), 0.7
_COPY_DELAY = timedelta(seconds=30)
_LOOKS_BACK = 12


@dataclass(frozen=True)
class Capture:
    at: datetime
    text: str
    app: str
    window: str = ""
    url: str = ""
    speaker: str = ""
    frame_id: int | None = None
    is_playback: bool = False
    """Speech that came out of the loudspeaker, and not into the microphone."""
    length: timedelta = timedelta()
    """Of speech, how long it took, where that is known."""
    chunk: int | None = None
    """Of speech, the piece of audio that holds it. A meeting's live captions have negative numbers."""
    is_focused: bool = True
    """False of another monitor, or of a window in the background."""
    device: str = ""
    """Set only where the speech of several computers is merged."""

    @property
    def is_speech(self) -> bool:
        return self.app == AUDIO and self.frame_id is None

    @property
    def is_web_page(self) -> bool:
        """Screenpipe does not always get a page's address from the browser."""
        return bool(self.url or _BROWSER.search(self.app))

    @property
    def labels(self) -> str:
        return f"{self.app} {self.window} {self.url} {self.speaker}"

    def passages(self) -> list[str]:
        """Its lines, with long ones split into sentences. Some platforms give a screen as one line."""
        passages: list[str] = []
        for line in filter(None, map(str.strip, self.text.splitlines())):
            for sentence in _SENTENCE_END.split(line) if len(line) > _LONGEST_PASSAGE else [line]:
                is_long = len(sentence) > _LONGEST_PASSAGE
                passages += (
                    wrap(sentence, _LONGEST_PASSAGE, break_on_hyphens=False) if is_long else [sentence]
                )
        return list(filter(None, passages))

    def sentences(self) -> list[str]:
        return [
            sentence for passage in self.passages() for sentence in _SENTENCE_END.split(passage) if sentence
        ]


def spoken_once(utterances: Iterable[Capture]) -> list[Capture]:
    """In order of time, without the microphone's copies of what came out of the loudspeaker."""
    kept: list[Capture] = []
    for utterance in sorted(utterances, key=lambda capture: capture.at):
        twin = next((other for other in reversed(kept[-_LOOKS_BACK:]) if _is_echo(other, utterance)), None)
        if twin is None:
            kept.append(utterance)
        elif utterance.is_playback and not twin.is_playback:
            kept.remove(twin)
            kept.append(utterance)
    return kept


def _is_echo(earlier: Capture, later: Capture) -> bool:
    delay = later.at - earlier.at
    is_elsewhere = (earlier.device, earlier.is_playback) != (later.device, later.is_playback)
    # Screenpipe copies live captions into its ordinary transcript, and two computers' clocks differ.
    is_copy = earlier.device != later.device or ((earlier.chunk or 0) < 0) != ((later.chunk or 0) < 0)
    if is_copy and earlier.text == later.text:
        return delay <= _COPY_DELAY
    if earlier.is_playback and is_elsewhere and _ECHO_DELAY < delay < earlier.length:
        # The microphone's chunks end elsewhere, so it may have only the later part of a sentence.
        part = words(later.text)
        shared = SequenceMatcher(None, words(earlier.text), part).get_matching_blocks()
        return len(part) >= 4 and sum(block.size for block in shared) >= 0.8 * len(part)
    if delay > _ECHO_DELAY:
        return False
    if not is_elsewhere:
        # One device hears people in turn, and two of them may well say "good morning" at once.
        is_in_turn = earlier.chunk is not None and earlier.chunk == later.chunk and delay >= earlier.length
        if is_in_turn or earlier.speaker == later.speaker or len(later.text) < 15:
            return False
    one, other = (capture.text[:300].lower() for capture in (earlier, later))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _ECHO_LIKENESS


def conversations(utterances: Iterable[Capture]) -> Iterator[Capture]:
    """Redacted speech joined up, since the answer often comes a breath after the words asked about."""
    run: list[Capture] = []
    for utterance in utterances:
        if run and (utterance.at - run[-1].at > PAUSE or len(run) == _MOST_UTTERANCES):
            yield _joined(run)
            run = run[-1:] if utterance.at - run[-1].at <= PAUSE else []
        run.append(utterance)
    if run:
        yield _joined(run)


def _joined(run: list[Capture]) -> Capture:
    speakers = list(dict.fromkeys(part.speaker for part in run))
    lines = (f"{part.speaker}: {part.text}" if part.speaker and speakers[1:] else part.text for part in run)
    return replace(run[0], text="\n".join(lines), speaker=", ".join(filter(None, speakers)))


@dataclass(frozen=True)
class Meeting:
    start: datetime
    end: datetime
    app: str = ""
    title: str = ""
    speakers: tuple[str, ...] = ()
    is_inferred: bool = False
    """Screenpipe does not list it, but windows or voices show it."""
    is_private: bool = False
    """It is excluded, and has only its times."""
    is_open: bool = False
    """Screenpipe has noted no end."""
    device: str = ""


class Passage(NamedTuple):
    place: int
    text: str
    pivot: int
    """Where in the text the answer is thought to be."""


@dataclass(frozen=True)
class Excerpt:
    """Redacted, and safe to show."""

    at: datetime
    app: str
    window: str
    url: str
    speaker: str
    frame_id: int | None
    passages: tuple[Passage, ...]
    """The most telling first."""
    spoken: tuple[int, ...] = ()
    """Of speech, the places of the utterance's own sentences. The rest is what was said around it."""
    score: float = 0
    device: str = ""

    def text(self, width: int) -> str:
        """As many of the passages as fit, in the order they were captured."""
        chosen: dict[int, str] = {}
        room = width
        for place, passage, pivot in self.passages:
            if len(passage) <= room or room > 50 or not chosen:
                chosen[place] = _clip(passage, pivot, room)
                room -= len(chosen[place]) + 3

        def joint(place: int) -> str:
            return (
                " … " if place - 1 not in chosen else " " if {place - 1, place} <= set(self.spoken) else " | "
            )

        return "".join(joint(place) + chosen[place] for place in sorted(chosen))[3:]


def _clip(passage: str, pivot: int, width: int) -> str:
    if len(passage) <= width:
        return passage
    start = max(0, min(pivot - width // 2, len(passage) - width + 2))
    end = start + width - 2
    # Half a number would be a wrong answer, so the cuts fall between words where there are any.
    if start and (space := passage.find(" ", start - 1, pivot)) >= 0:
        start = space + 1
    if end < len(passage) and (space := passage.rfind(" ", max(start, pivot) + 1, end + 1)) >= 0:
        end = space
    return "…" * (start > 0) + passage[start:end] + "…" * (end < len(passage))
