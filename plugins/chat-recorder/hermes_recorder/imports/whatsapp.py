"""WhatsApp's export of one chat, from Android or an iPhone, in any language."""

import posixpath
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import lru_cache

from ..text import app_words, marks
from ..text.model import Reader
from . import stamps
from .bundles import LONGEST_MESSAGE, Refused, numbered_lines
from .model import NOTICE, UNREADABLE, Passed, Past, PastChat, Remark, Source, Yielded, by_title, kind_by_name
from .stamps import MARKS, Numbers, Spelling, Stamp

_WITHOUT_MARKS = str.maketrans("\xa0\u202f\u2011", "  -", MARKS)
_SENDER = re.compile(r"([^\n]{1,100}?)\s?(?::(?:\s|$)|：\s?)")
_QUOTED = re.compile(r'"([^"\n]*)"|[“„]([^“”\n]*)[“”]|«\s?([^»\n]*?)\s?»')
_NAME = r"(?P<name>[^<>\n]{0,200}\.[A-Za-z0-9]{2,5})"
_IPHONE_FILE = re.compile(rf"<(?P<note>[^<>:\n]{{1,30}}?)\s?[:：]\s*{_NAME}[{MARKS}]*>")
_OTHER_FILE = re.compile(
    rf"\A{_NAME}[{MARKS}]* [(<](?P<note>[^()<>\d\n]{{2,40}})[)>][{MARKS} \t]*$", re.MULTILINE
)
_CAMERA_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d+|\d{8}-")
_APP = "\u200e"
"""An iPhone puts this direction mark before its own words."""
_CLOCK_ERROR = timedelta(minutes=2)
_DAY = timedelta(days=1)
_LINES_REMEMBERED = 200_000
_TITLES = (
    r".*?WhatsApp\S*(?: \S+)? - (.+)",
    r".*?WhatsApp\S*(?: \S+)?? (?:with|mit|met|med|con|com|avec|amb|cu|z|s|se|с|з|με|dengan|với|مع|עם) (.+)",
    r"(?:与|與)?(.+?)(?: ile|님과의|的|との| के साथ) ?WhatsApp.*",
    r"(.+)",
)


def title_in(file_name: str) -> str:
    """The chat's title, from the name that the phone gave the export."""
    name = unicodedata.normalize("NFC", file_name).translate(_WITHOUT_MARKS)
    name = re.sub(r"(?: ?\(\d\d?\))?(?:\.(?:txt|zip))*$", "", name, flags=re.IGNORECASE)
    found = next(filter(None, (re.fullmatch(pattern, name, re.IGNORECASE) for pattern in _TITLES)), None)
    return found[1].strip() if found and name != "_chat" else ""


class WhatsAppExport(Source):
    name, label = "whatsapp", "a WhatsApp export"

    def formatting(self, past: Past) -> Reader:
        return marks.whatsapp

    def read(self) -> Iterator[Yielded]:
        self._survey()
        self._announcer, self._has_timer, self._quoted = "", False, set[str]()
        self._latest, self._is_opening = 0.0, True
        for each in self._entries():
            yield each if isinstance(each, Passed | Remark) else self._entry(*each)
        if not (title := self.hints.title or self._title() or self._announcer):
            raise Refused(f"The name {self.files[0]} does not say which chat this is. Give --title.")
        chat = by_title("whatsapp", title)
        self.chats[""] = PastChat(chat, "none", is_known_by_title=True, former_titles=sorted(self._quoted))

    def _title(self) -> str:
        """An iPhone calls every chat _chat.txt, and puts the title on the archive or its folder."""
        folder, name = posixpath.split(self.files[0])
        around = (
            each for each in (posixpath.basename(folder), self.bundle.name) if each.lower() != "whatsapp"
        )
        named = (each for each in around if "whatsapp" in each.lower() or self.bundle.is_named)
        return next(filter(None, map(title_in, (name, *named))), "")

    def _survey(self) -> None:
        """How the file spells its dates, and who writes words of their own."""
        days: dict[Spelling, dict[Numbers, int]] = defaultdict(dict)
        self._speakers = Counter[str]()
        self._resumed: list[tuple[int, Stamp]] = []
        """The lines at which the first spelling comes back, the last first."""
        unknown, has_evening, before = None, False, None
        for number, line in numbered_lines(self.bundle, self.files[0]):
            if stamp := stamps.read(line):
                days[stamp.spelling].setdefault(stamp.numbers, number)
                self._spelling = next(iter(days))
                if stamp.spelling == self._spelling:
                    self._resumed += [(number, stamp._replace(rest=""))] * (before != self._spelling)
                    unknown = unknown or (stamp.unknown_word and (number, stamp.unknown_word))
                    has_evening |= bool(stamp.unknown_word) and stamp.hour > 12
                before, (sender, body) = stamp.spelling, _split(stamp.rest)
                self._speakers[sender] += not body.startswith(_APP)
        self._speakers = +Counter({name: count for name, count in self._speakers.items() if name})
        self._resumed.reverse()
        if unknown and not has_evening:
            raise Refused(
                f"Line {unknown[0]:,}: the time of day {unknown[1]!r} is unknown. "
                "Set the phone to a 24-hour clock, and export the chat again."
            )
        first = stamps.order_of(days[self._spelling], self.hints.date_order)
        likely = {spelling: stamps.likely_orders(list(lines)) for spelling, lines in days.items()}
        self._orders = {each: first if first in orders else orders[0] for each, orders in likely.items()}
        self._orders[self._spelling] = first

    def _local(self, stamp: Stamp) -> datetime | None:
        day = stamps.date_of(stamp.numbers, self._orders[stamp.spelling])
        if not day or max(stamp.minute, stamp.second) > 59:
            return None
        return datetime.combine(day, time(stamp.hour, stamp.minute, stamp.second))

    def _entries(self) -> Iterator[tuple[int, datetime, str] | Passed | Remark]:
        """Each entry's line number, its time, and all of its lines."""
        start, began, local, size = 0, None, None, 0
        lines: list[str] = []
        seen: set[int] = set()
        for number, line in numbered_lines(self.bundle, self.files[0]):
            stamp = stamps.read(line)
            when = stamp and self._local(stamp)
            while self._resumed and self._resumed[-1][0] <= number:
                self._resumed.pop()
            if stamp and when and not (began and local and self._is_pasted(stamp, when, began, local, seen)):
                if local and lines:
                    yield start, local, "".join(lines).rstrip("\n")
                start, began, local, lines, size = number, began or when, when, [stamp.rest], 0
                seen = seen if len(seen) < _LINES_REMEMBERED else set()
                seen.add(hash((when, stamp.rest.strip())))
            elif stamp and not when and stamp.spelling == self._spelling and not _is_before_whatsapp(stamp):
                if local and lines:
                    yield start, local, "".join(lines).rstrip("\n")
                lines = []
                yield Passed(UNREADABLE, f"line {number:,}: its date or time does not exist")
            elif lines:
                lines.append(line)
                if stamp:
                    yield Remark(
                        "dated lines taken as pasted into the message before them", f"line {number:,}"
                    )
                if (size := size + len(line)) > LONGEST_MESSAGE:
                    raise Refused(
                        f"Line {number:,}: a message is longer than {LONGEST_MESSAGE:,} characters."
                    )
            elif not began and line.strip():
                yield Passed("lines before the first date")
        if local and lines:
            yield start, local, "".join(lines).rstrip("\n")

    def _is_pasted(
        self, stamp: Stamp, when: datetime, began: datetime, last: datetime, seen: set[int]
    ) -> bool:
        """A pasted line is older than the message that holds it, and a typed one may lie in the future."""
        if stamp.spelling == self._spelling:
            if when >= last - _CLOCK_ERROR:
                return False
            is_stranger = self._speakers[_split(stamp.rest)[0]] == 1 and when < last - _DAY
            return when < began - _DAY or is_stranger or hash((when, stamp.rest.strip())) in seen
        following = self._local(self._resumed[-1][1]) if self._resumed else None
        is_alike = stamp.spelling.has_brackets == self._spelling.has_brackets
        is_early = when < last - _CLOCK_ERROR if is_alike else when < last + _CLOCK_ERROR / 2
        is_typed = stamp.spelling.is_bare and not stamp.second and self._speakers[_split(stamp.rest)[0]] < 2
        is_late = bool(following and when > following + _CLOCK_ERROR)
        return is_early or is_late or is_typed or not (_split(stamp.rest)[0] or self._says_notice(stamp.rest))

    def _entry(self, number: int, local: datetime, rest: str) -> Past | Passed:
        sender, body = _split(rest)
        text, name = self._file_in(body.strip("\n\u200f\ufeff").replace(_APP, ""))
        is_opening, self._is_opening = self._is_opening, False
        if not sender or (not name and self._is_notice(sender, body, is_opening=is_opening)):
            self._quoted.update("".join(found) for found in _QUOTED.findall(rest))
            if app_words.pattern("{timer}").search(rest):
                self._has_timer = not app_words.pattern("{timer_off}").search(rest)
            return Passed(NOTICE)
        # When the clocks go back an hour comes twice. The order of the lines tells which is meant.
        at = local.replace(tzinfo=self.hints.zone).timestamp()
        if at < self._latest - _CLOCK_ERROR.total_seconds():
            at = local.replace(tzinfo=self.hints.zone, fold=1).timestamp()
        self._latest = at
        return Past(
            "",
            str(number),
            at,
            text,
            sender,
            kind=kind_by_name(f"x{name}") if name else "text",
            file=name and self._path(name),
            file_name=name,
            is_disappearing=self._has_timer,
        )

    def _is_notice(self, sender: str, body: str, *, is_opening: bool) -> bool:
        """An iPhone gives a notice a sender: the group, or whoever it is about."""
        if (
            is_opening
            and len(body) > 60
            and (body[0] == _APP or app_words.pattern("{encryption}").search(body))
        ):
            if len(self._speakers) > 1 and sender not in self._speakers:
                self._announcer = sender
            return True
        if not (self._spelling.has_brackets and body.startswith(_APP)) or "\n" in body:
            return False
        words = body.translate(_WITHOUT_MARKS).removeprefix("~").strip()
        line = app_words.whatsapp(words)
        if line.omitted or line.is_deleted or "://" in words:
            return False
        is_group = sender == self._announcer or (sender not in self._speakers and sender == self._title())
        return (
            (is_group and len(self._speakers) > 1)
            or words.startswith(f"{sender} ")
            or self._says_notice(words)
        )

    @staticmethod
    def _says_notice(words: str) -> bool:
        return bool(app_words.pattern(r"\b(?:{notice}\b|{encryption}|{timer})").search(words))

    def _file_in(self, text: str) -> tuple[str, str]:
        """A message's own words, and the name of its file."""
        found = "." in text and (_IPHONE_FILE.search(text) or _OTHER_FILE.match(text))
        if not found or "://" in found["name"]:
            return text, ""
        name = found["name"].translate(str.maketrans("", "", MARKS))
        is_named_so = _CAMERA_NAME.match(name) or app_words.pattern("{attached}").fullmatch(found["note"])
        if not is_named_so and self.bundle.size(self._path(name)) is None:
            return text, ""
        words = (text[: found.start()] + text[found.end() :]).strip(f" \n{MARKS}")
        return "" if words == name else words, name

    def _path(self, name: str) -> str:
        return posixpath.join(posixpath.dirname(self.files[0]), name)


def _split(rest: str) -> tuple[str, str]:
    """An entry's sender and words. A notice has no sender, though it may have a colon."""
    if not (said := _SENDER.match(rest)):
        return "", rest
    colon, first_line = said.end(1), rest.partition("\n")[0][:300]
    if any(found.start() < colon < found.end() - 1 for found in _QUOTED.finditer(first_line)):
        return "", rest
    return (sender, rest[said.end() :]) if (sender := _name_in(said[1])) else ("", rest)


@lru_cache(4096)
def _name_in(head: str) -> str:
    name = head.translate(_WITHOUT_MARKS).removeprefix("~").strip()
    is_sentence = len(name.split()) > 3 and app_words.pattern(r"\s{notice}\b").search(_QUOTED.sub("", name))
    return "" if is_sentence else name or "unknown"


def _is_before_whatsapp(stamp: Stamp) -> bool:
    return 1500 < max(stamp.numbers) < stamps.FIRST_YEAR
