"""How often one person is answered. It limits what Hermes says, and never what it hears."""

import zlib

from .. import wording
from ..model.state import DAY, Tally
from ..wording.languages import Language
from .machine import Watch

ANSWERS_A_DAY = 12
ANSWERS_TO_CODES_A_DAY = 40
_ANSWERS_TO_ONE_TEXT = 3
_MOST_STRANGERS = 100


def limited(
    watch: Watch, t: Language, who: str, text: str, answer: str, *, is_code: bool, has_a_part: bool
) -> str:
    """``answer``, or nothing. An auto-responder only ever replies, so one silence ends a loop with it."""
    if not answer:
        return ""
    state = watch.state
    state.answered = {name: n for name, n in state.answered.items() if abs(watch.now - n.began_at) < DAY}
    if who not in state.answered and not has_a_part and len(state.answered) >= _MOST_STRANGERS:
        return ""
    tally = state.answered.setdefault(who, Tally(watch.now))
    if is_code:
        tally.codes += 1
        return answer if tally.codes <= ANSWERS_TO_CODES_A_DAY else ""
    exchange = fingerprint(text + answer)
    tally.repeats = tally.repeats + 1 if exchange == tally.exchange else 1
    tally.exchange = exchange
    if tally.repeats > _ANSWERS_TO_ONE_TEXT or tally.answers >= ANSWERS_A_DAY:
        return ""
    tally.answers += 1
    return f"{answer}\n\n{wording.last_answer(t)}" if tally.answers == ANSWERS_A_DAY else answer


def fingerprint(text: str) -> int:
    """Enough to know a repeat by, and too little to know the words by."""
    return zlib.crc32(text.encode(errors="replace")) & 0xFFFF
