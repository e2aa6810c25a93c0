"""WhatsApp's export of one chat, from Android or an iPhone, in any language."""

import mimetypes
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time, tzinfo
from functools import partial

from ..messages import Chat, Kind, kind_of
from ..text import marks
from ..text.model import Reader
from ..vault.sections import digest
from .bundles import Bundle, Refused, check_inside, text_of
from .model import Past, PastChat
from .stamps import MARKS, Numbers, Stamp, Stamps, dates_of

LARGEST_TEXT = 2**30
_LONGEST_MESSAGE = 2**20
_LINES_BEFORE_FIRST = 20
_WITHOUT_MARKS = str.maketrans("\xa0\u202f\u2011", "  -", MARKS)
# A line about the chat has no sender, and a colon only within a quoted title.
_SENDER = re.compile(r'((?:[^:"“”„«\n]|"[^":\n]*"|“[^”:\n]*”|:(?=\S)){1,100}?)\s?[:：](?:\s|$)')
_NAME = r"(?P<name>[^<>\n]{1,200}\.[A-Za-z0-9]{2,5})"
_IPHONE_FILE = re.compile(rf"<[^<>:\n]{{1,30}}[:：]\s*{_NAME}[{MARKS}]*>")
_ANDROID_FILE = re.compile(rf"\A{_NAME}[{MARKS}]* \((?P<note>[^()\d\n]{{2,40}})\)[{MARKS}]*$", re.MULTILINE)
_CAMERA_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d+")
_APP = "\u200e"
"""An iPhone puts this direction mark before its own words."""
# "<Media omitted>", "<This message was edited>" and "image omitted", in any language.
_ADDED = re.compile(
    rf"\A<[^<>\n]{{4,40}}>(?=\n|\Z)|(?<= )<[^<>\n]{{4,60}}>\Z|(?<={_APP})[^\n{_APP}]{{3,40}}\Z"
    r"|\A\w+ omitted\Z"
)
_KINDS: dict[str, Kind] = {".opus": "voice", ".m4a": "voice", ".webp": "image", ".heic": "image"}
_TITLES = (
    r".*?WhatsApp\S*(?: \S+)? - (.+)",
    r".*?WhatsApp\S*(?: \S+)?? (?:with|mit|met|med|con|com|avec|amb|cu|z|s|se|с|з|με|dengan|với|مع|עם) (.+)",
    r"(?:与|與)?(.+?)(?: ile|님과의|的|との| के साथ) ?WhatsApp.*",
    r"(.+)",
)


def title_in(file_name: str) -> str:
    """The chat's title, from the name that the phone gave the export."""
    name = unicodedata.normalize("NFC", file_name).translate(_WITHOUT_MARKS)
    name = re.sub(r"(?: ?\(\d+\))?(?:\.(?:txt|zip))*$", "", name, flags=re.IGNORECASE)
    found = next(filter(None, (re.fullmatch(pattern, name, re.IGNORECASE) for pattern in _TITLES)), None)
    return found[1].strip() if found and name != "_chat" else ""


class WhatsAppExport:
    name = "whatsapp"

    def __init__(
        self, bundle: Bundle, file: str, zone: tzinfo | None, title: str, date_order: str = ""
    ) -> None:
        self.bundle, self._file, self._zone, self._title, self._order = bundle, file, zone, title, date_order
        chat = Chat("whatsapp", f"export:{digest(title.casefold(), length=12)}", title)
        self.chats = {"": PastChat(chat, is_known_by_title=True)}

    def formatting(self, past: Past) -> Reader:
        return marks.whatsapp

    def messages(self, skipped: Counter[str]) -> Iterator[Past]:
        lines, speakers = self._survey()
        days = dates_of(lines, self._order)
        if not self._title:
            raise Refused(f"The name {self._file} does not say which chat this is. Give --title.")
        repeats: Counter[tuple[str, str]] = Counter()
        latest, announcer = 0.0, ""
        for index, (_, stamp) in enumerate(self._stamped(skipped)):
            said = _SENDER.match(stamp.rest)
            sender, body = (said[1], stamp.rest[said.end() :]) if said else ("", "")
            # An iPhone gives notices the chat's name as their sender. The first is that of encryption.
            is_opening = not index and bool(re.fullmatch(f"{_APP}[^<\n]{{60,}}", body))
            if is_opening and len(speakers) > 1 and sender not in speakers:
                announcer = sender
            if is_opening or sender in ("", announcer):
                skipped["service messages"] += 1
                continue
            local = datetime.combine(
                days[stamp.numbers], time(stamp.hour, stamp.minute, stamp.second), self._zone
            )
            # When the clocks go back an hour comes twice. The order of the lines tells which is meant.
            latest = (
                local.timestamp() if local.timestamp() >= latest - 120 else local.replace(fold=1).timestamp()
            )
            text, name = self._file_in(body.strip("\n\u200f\ufeff").replace(_APP, ""))
            added = found[0] if not name and (found := _ADDED.search(body)) else ""
            # The export has no ids. These are the same whatever names and media another export of it has.
            about = local.isoformat()[:16], text.replace(added, "").strip()
            repeats[about] += 1
            if len(repeats) > 100_000:
                repeats = Counter({key: count for key, count in repeats.items() if key[0] == about[0]})
            yield Past(
                "",
                digest(*about, str(repeats[about]), length=12),
                latest,
                text,
                sender.translate(_WITHOUT_MARKS).removeprefix("~").strip(),
                kind=_kind_of(name) if name else "text",
                file=name and self._path(name),
                file_name=name,
                added=added,
            )

    def _survey(self) -> tuple[dict[Numbers, int], set[str]]:
        """The first line of each date, and those who have written words of their own."""
        speakers: set[str] = set()
        lines: dict[Numbers, int] = {}
        words: dict[str, int] = {}
        for number, stamp in self._stamped(Counter()):
            lines.setdefault(stamp.numbers, number)
            words.setdefault(stamp.unknown_word, number)
            if (said := _SENDER.match(stamp.rest)) and not stamp.rest.startswith(_APP, said.end()):
                speakers.add(said[1])
            if max(stamp.minute, stamp.second) > 59:
                raise Refused(f"Line {number:,} has an impossible time.")
        if not lines:
            raise Refused(
                f"{self._file} is not a WhatsApp export: no line of it starts with a date and a time."
            )
        # One word on every line is an "at" or an "o'clock". Several tell morning from evening.
        if len(words) > 1:
            word = next(filter(None, words))
            raise Refused(
                f"Line {words[word]:,}: the time of day {word!r} is unknown. "
                "Set the phone to a 24-hour clock, and export the chat again."
            )
        return lines, speakers

    def _stamped(self, skipped: Counter[str]) -> Iterator[tuple[int, Stamp]]:
        """Each message's line number, and its stamp with all of its lines."""
        stamps, start, stamp, size = Stamps(), 0, None, 0
        lines: list[str] = []
        with text_of(self.bundle, self._file, LARGEST_TEXT) as file:
            for number, line in enumerate(iter(partial(file.readline, _LONGEST_MESSAGE + 1), ""), 1):
                if following := stamps.read(line):
                    if stamp:
                        yield start, stamp._replace(rest="".join(lines).rstrip("\n"))
                    start, stamp, lines, size, line = number, following, [], 0, following.rest
                elif not stamp:
                    if number > _LINES_BEFORE_FIRST:
                        return
                    skipped["lines before the first date"] += bool(line.strip())
                lines.append(line)
                if (size := size + len(line)) > _LONGEST_MESSAGE:
                    raise Refused(
                        f"Line {number:,}: a message is longer than {_LONGEST_MESSAGE:,} characters."
                    )
        if stamp:
            yield start, stamp._replace(rest="".join(lines).rstrip("\n"))

    def _file_in(self, text: str) -> tuple[str, str]:
        """A message's own words, and the name of its file."""
        found = _IPHONE_FILE.search(text) or _ANDROID_FILE.match(text)
        if not found or "://" in found["name"]:
            return text, ""
        name = found["name"].translate(str.maketrans("", "", MARKS))
        is_named_so = _CAMERA_NAME.match(name) or re.match(r"\d{8}-", name) or "attached" in found[0]
        if not is_named_so and self.bundle.size(self._path(name)) is None:
            return text, ""
        check_inside(name)
        words = (text[: found.start()] + text[found.end() :]).strip(f" \n{MARKS}")
        return "" if words == name else words, name

    def _path(self, name: str) -> str:
        return posixpath.join(posixpath.dirname(self._file), name)


def _kind_of(name: str) -> Kind:
    return _KINDS.get(posixpath.splitext(name)[1].lower()) or kind_of(mimetypes.guess_type(name)[0] or "")
