"""Redacting speech, where a password is often plain words, and can come a breath after its label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from .._shared.privacy.labels import names_a_password
from .._shared.privacy.markers import REDACTED
from .._shared.privacy.redact import redact
from .._shared.text.folding import words
from .._shared.text.languages import stop_words_among
from ..server.captures import Capture
from .privacy import shown

LEAD_IN = timedelta(seconds=40)
"""How long after its label a password may still come. Speech is read with that much before it."""
_LINES_TO_THE_VALUE, _WORDS_OF_A_PASSWORD = 3, 4
# The redactor knows the labels of every language, so it is asked about made-up values. It takes the first
# after any label, and the second only after one that goes on to "is" or a colon.
_AFTER_ANY_LABEL, _AFTER_A_STATEMENT = "q7Zk29xVb4Lm81TcWe5R", "4821"
_TRAILING = " .,;!?…-–—。，？！"
_SENTENCE = re.compile(r"[^\s.!?。！？].*?(?=(?<=\w\w)[.!?](?: |$)|[。！？]|$)")


def redacted_speech(utterances: Sequence[Capture]) -> list[Capture]:
    """The same utterances, which are in order."""
    texts = [_SENTENCE.sub(_without_its_password, " ".join(shown(said.text).split())) for said in utterances]
    for place, said in enumerate(utterances):
        ending = _ending(said.text)
        is_stated = names_a_password(ending) and _is_secret_after(ending, _AFTER_A_STATEMENT)
        if not (is_stated or _is_secret_after(ending, _AFTER_ANY_LABEL)):
            continue
        following = range(place + 1, min(place + 1 + _LINES_TO_THE_VALUE, len(texts)))
        if not (replies := [n for n in following if utterances[n].at - said.at - said.length <= LEAD_IN]):
            continue
        if said.text.rstrip().endswith(("?", "？")):
            answer = replies[0] if len(texts[replies[0]].split()) < _WORDS_OF_A_PASSWORD else None
        else:
            own = (n for n in replies if utterances[n].speaker == said.speaker)
            answer = next(own, replies[0]) if is_stated else None
        if answer:
            texts[answer] = _SENTENCE.sub(REDACTED, texts[answer], count=1)
        for n in replies:
            texts[n] = " ".join(REDACTED if _is_secret_after(ending, w) else w for w in texts[n].split())
    names = {name: shown(name) for name in {said.speaker for said in utterances}}
    return [
        replace(said, text=text, speaker=names[said.speaker])
        for said, text in zip(utterances, texts, strict=True)
    ]


def _without_its_password(sentence: re.Match[str]) -> str:
    """Of "the password is sunflower meadow", but not of "the password is on the fridge"."""
    parts = sentence[0].split(" ") if names_a_password(sentence[0]) else []
    for cut in range(max(1, len(parts) - _WORDS_OF_A_PASSWORD), len(parts)):
        if _is_secret_after(_ending(" ".join(parts[:cut])), _AFTER_A_STATEMENT):
            is_prose = stop_words_among(words(sentence[0])).intersection(words(parts[cut]))
            if not is_prose and REDACTED not in parts[cut]:
                return " ".join([*parts[:cut], REDACTED])
    return sentence[0]


def _ending(text: str) -> str:
    return " ".join(text.split()[-8:]).rstrip(_TRAILING)[-100:]


def _is_secret_after(label: str, value: str) -> bool:
    return bool(label) and not redact(f"{label} {value}").endswith(value)
