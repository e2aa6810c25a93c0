"""Hermes's speech to text and vision: calling them, and reading what Hermes has already got from them."""

import asyncio
import base64
import importlib
import json
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from . import privacy, stalls
from ._shared.redact import redact
from .messages import Words

_PROMPT = (
    "Describe this image in two to four sentences. If it shows any text, then write a line that says only "
    "TEXT: and copy that text exactly below it."
)
_OCR_MARKER = re.compile(r"^\W*TEXT:\W*?(?:$| )", re.MULTILINE)
_SHORT_COLLECTIONS = stalls.ShortCollections()
_FAILED = Words(failure="Hermes got no result; its log says why")

_DESCRIBED = re.compile(
    r"\[The user sent an image~ Here's what I can see:\n(?P<text>.*?)\]\n"
    r"\[If you need a closer look, use vision_analyze with image_url: (?P<path>[^\n]*) ~\]",
    re.DOTALL,
)
_NOT_DESCRIBED = re.compile(r"\[The user sent an image but [^\n]*image_url: (?P<path>[^\n]*)\]")
_TRANSCRIBED = re.compile(r'(?:\A|(?<=\n\n))"(.*?)"(?=\n\n|\s*\Z)', re.DOTALL)
_STICKER = re.compile(r'~ It shows: "(.*)" \(=\^\.w\.\^=\)\]', re.DOTALL)


def warm_up() -> None:
    """Import the speech client. That can set off a full garbage collection, which pauses every thread."""
    with suppress(Exception):  # The first transcription says what is wrong.
        from tools.transcription_tools import is_stt_enabled

        if is_stt_enabled():
            importlib.import_module("openai")  # First, in case another thread is halfway through it.
            importlib.import_module("openai.resources")


async def read(kind: str, name: str, content: bytes) -> Words:
    """Have Hermes transcribe a recording or describe an image."""
    try:
        with stalls.giving_way():
            if kind == "voice":
                return await asyncio.to_thread(_transcribe, Path(name).suffix or ".ogg", content)
            return await _describe(content)
    except Exception as error:
        return Words(failure=privacy.reason_for(error))


def _transcribe(extension: str, content: bytes) -> Words:
    from tools.transcription_tools import transcribe_audio

    with TemporaryDirectory() as folder, _SHORT_COLLECTIONS:
        # Telegram's name for Ogg is one that Hermes does not accept.
        recording = Path(folder, "recording" + (".ogg" if extension == ".oga" else extension))
        recording.write_bytes(content)
        result = transcribe_audio(str(recording))
    return Words(str(result.get("transcript") or "")) if result.get("success") else _failure(result)


async def _describe(content: bytes) -> Words:
    from tools.vision_tools import vision_analyze_tool

    # With a sandboxed terminal Hermes reads no path outside its cache. It finds the real type by itself.
    address = f"data:image/jpeg;base64,{base64.b64encode(content).decode()}"
    result = json.loads(await vision_analyze_tool(image_url=address, user_prompt=_PROMPT))
    if not result.get("success"):
        return _failure(result)
    return Words(*_OCR_MARKER.split(str(result.get("analysis") or ""), maxsplit=1))


def _failure(result: dict[str, object]) -> Words:
    return Words(failure=redact(str(result.get("error") or _FAILED.failure)))


def clip_result(path: str, transcript: str | None, note: str) -> Words:
    """What the gateway made of one recording. Its note names the file only after a failure."""
    return Words(transcript or "") if transcript or Path(path).name not in note else _FAILED


def descriptions_in(prompt: str) -> dict[str, Words]:
    """The descriptions that the gateway has put before a message, by file name."""
    return {
        **{Path(note["path"]).name: _FAILED for note in _NOT_DESCRIBED.finditer(prompt)},
        **{Path(note["path"]).name: Words(note["text"]) for note in _DESCRIBED.finditer(prompt)},
    }


def transcripts_in(prompt: str, names: list[str], *other_text: str) -> dict[str, Words]:
    """The transcripts that the gateway has put before a message, where there is no doubt whose each is.

    They are marked by nothing but quotation marks, so all else that the prompt holds is first taken out.
    """
    failed = {name: _FAILED for name in names if name in prompt}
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
    return Words(shown[1]) if shown and not re.fullmatch(r"a sticker( with emoji .*)?", shown[1]) else _FAILED
