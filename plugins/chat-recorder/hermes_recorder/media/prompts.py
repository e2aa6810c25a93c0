"""Reading the transcripts and descriptions that Hermes has already put into a prompt."""

import re
from pathlib import Path

from ..messages import Words

FAILED = Words(failure="Hermes got no result; its log says why")

_DESCRIBED = re.compile(
    r"\[The user sent an image~ Here's what I can see:\n(?P<text>.*?)\]\n"
    r"\[If you need a closer look, use vision_analyze with image_url: (?P<path>[^\n]*) ~\]",
    re.DOTALL,
)
_NOT_DESCRIBED = re.compile(r"\[The user sent an image but [^\n]*image_url: (?P<path>[^\n]*)\]")
_TRANSCRIBED = re.compile(r'(?:\A|(?<=\n\n))"(.*?)"(?=\n\n|\s*\Z)', re.DOTALL)
_STICKER = re.compile(r'~ It shows: "(.*)" \(=\^\.w\.\^=\)\]', re.DOTALL)


def clip_result(path: str, transcript: str | None, note: str) -> Words:
    """What the gateway made of one recording. Its note names the file only after a failure."""
    return Words(transcript or "") if transcript or Path(path).name not in note else FAILED


def descriptions_in(prompt: str) -> dict[str, Words]:
    """The descriptions that the gateway has put before a message, by file name."""
    return {
        **{Path(note["path"]).name: FAILED for note in _NOT_DESCRIBED.finditer(prompt)},
        **{Path(note["path"]).name: Words(note["text"]) for note in _DESCRIBED.finditer(prompt)},
    }


def transcripts_in(prompt: str, names: list[str], *other_text: str) -> dict[str, Words]:
    """The transcripts that the gateway has put before a message, where there is no doubt whose each is.

    They are marked by nothing but quotation marks, so all else that the prompt holds is first taken out.
    """
    failed = {name: FAILED for name in names if name in prompt}
    prompt = _DESCRIBED.sub("", prompt)
    for text in filter(None, other_text):
        before, found, after = prompt.rpartition(text)
        if not found:
            return failed
        prompt = before + after
    heard, transcripts = [name for name in names if name not in failed], _TRANSCRIBED.findall(prompt)
    if len(heard) != len(transcripts):
        return failed
    return failed | dict(zip(heard, map(Words, transcripts), strict=True))


def sticker_description(prompt: str) -> Words:
    shown = _STICKER.search(prompt)
    return Words(shown[1]) if shown and not re.fullmatch(r"a sticker( with emoji .*)?", shown[1]) else FAILED
