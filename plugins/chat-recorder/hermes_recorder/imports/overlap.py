"""Which past messages the vault holds already.

Sources disagree on ids, and a little on times and words. So a message that is not there under its id is
still there if a recorded one is close in time and says the same. Each recorded message stands for one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from urllib.parse import unquote

from .._shared.privacy.markers import CONCEALED
from ..messages import Chat, Message
from ..text.model import plain
from ..vault import continuations, entries, sections
from .staging import Known
from .stamps import MARKS

_NEAR_SECONDS = 120
_NEAR_SECONDS_FOR_THE_BOT = 600
_SHORTEST_PART = 40
_NO_WORDS = re.compile(rf"@\w+bot\b|@\d+|@\u2068.*?\u2069|https?://\S+|[\s!-/:-@\[-`{{-~•{MARKS}]")


@dataclass(eq=False)
class _Recorded:
    known: Known
    at: float
    sender_id: str
    kind: str
    is_withheld: bool
    versions: list[str]
    is_taken: bool = False

    @property
    def is_outbound(self) -> bool:
        return self.kind in ("reply", "notice")


def moment(time: datetime, zone: tzinfo | None) -> float:
    """The original plugin named a note by the local day, but wrote the time in UTC."""
    if time.tzinfo:
        return time.timestamp()
    utc = time.replace(tzinfo=UTC)
    return utc.timestamp() + (time.date() - utc.astimezone(zone).date()).total_seconds()


class Holdings:
    """What one note holds of one chat."""

    def __init__(self, note: str, day: str, chat: Chat, source: str, zone: tzinfo | None) -> None:
        self.by_id: dict[str, Known] = {}
        self.by_minute: dict[int, list[_Recorded]] = defaultdict(list)
        recorded: dict[str, _Recorded] = {}
        owner = sections.address_in_frontmatter(note) or chat.address
        for section in sections.parse(note):
            fields = section.fields
            if fields.get("chat", owner) != chat.address or not section.is_whole:
                continue
            known = Known(unquote(section.id), day, section.block_id, section.sender)
            if section.block_id:
                self.by_id.setdefault(known.id, known)
            if fields.get("imported") == source or section.id.endswith(continuations.ID_SUFFIX):
                continue
            entry = entries.entry_of(section, day)
            if section.stage not in ("edited", "deleted", "gap"):
                about = (
                    moment(entry.time, zone),
                    fields.get("sender_id", ""),
                    entry.kind,
                    CONCEALED in entry.text,
                )
                recorded[known.id] = each = _Recorded(known, *about, [_gist(entry.text)])
                self.by_minute[int(each.at // 60)].append(each)
            elif edited := recorded.get(fields.get("edits", "")):
                edited.versions.append(_gist(entry.text))

    def count_between(self, first: float, last: float) -> int:
        return sum(first <= each.at <= last for minute in self.by_minute.values() for each in minute)


def already_there(messages: Sequence[Message], holdings: Sequence[Holdings]) -> dict[int, Known]:
    """By each message's place in ``messages``."""
    found = {n: each.by_id[m.id] for each in holdings for n, m in enumerate(messages) if m.id in each.by_id}
    others = [each for each in holdings if each.by_minute]
    spoken_for = {known.id for known in found.values()}
    pairs = [
        (abs(recorded.at - message.time.timestamp()), number, recorded)
        for number, message in enumerate(messages if others else ())
        if number not in found
        for recorded in _alike(message, others)
        if recorded.known.id not in spoken_for
    ]
    for _, number, recorded in sorted(pairs, key=lambda pair: pair[:2]):
        if number not in found and not recorded.is_taken:
            # The bot's long reply is one message here and several there.
            found[number], recorded.is_taken = recorded.known, len(recorded.versions[0]) < 2000
    return found


def _alike(message: Message, holdings: Sequence[Holdings]) -> Iterator[_Recorded]:
    at, gist = message.time.timestamp(), _gist(plain(message.content))
    reach = _NEAR_SECONDS_FOR_THE_BOT if message.is_outbound else _NEAR_SECONDS
    for minute in range(int((at - reach) // 60), int((at + reach) // 60) + 1):
        for each in holdings:
            yield from (
                recorded for recorded in each.by_minute.get(minute, ()) if _is_same(message, gist, recorded)
            )


def _is_same(message: Message, gist: str, recorded: _Recorded) -> bool:
    if message.is_outbound and not recorded.is_outbound:
        return False
    if message.sender_id and recorded.sender_id and message.sender_id != recorded.sender_id:
        return False
    if recorded.known.id == message.id:
        return True
    if recorded.is_withheld or message.text == CONCEALED:
        return (
            bool(message.sender_id and recorded.sender_id) or message.is_outbound or gist in recorded.versions
        )
    if message.kind == "text" and not gist:  # A file that the export has left out.
        return recorded.kind not in ("text", "reply", "notice")
    if recorded.is_outbound:
        # A platform numbers the lists of the bot's Markdown itself.
        short, long = sorted(
            (re.sub(r"\d", "", text) or text for text in (gist, recorded.versions[-1])), key=len
        )
        return short == long or (len(short) >= _SHORTEST_PART and short in long)
    return gist in recorded.versions and bool(gist or message.kind == recorded.kind)


def _gist(text: str) -> str:
    return _NO_WORDS.sub("", text).casefold() or text.strip()
