"""What people can do on any platform, and how a test hears the bot's answers."""

import io
import time
import wave
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeAlias

from PIL import Image

from ..home import Home
from ..servers import Upload, wait_for
from ..telegram import FAMILY, HOUSEMATE, OWNER, STRANGER, Group, Person

Chat: TypeAlias = Person | Group

BOT = Person(7000, "Hermes")
_BUSY = ("gateway.busy.ack", "⚡ Interrupting current task")
"""How Hermes acknowledges a message that it will answer in a moment."""


@dataclass(frozen=True)
class File:
    name: str
    mime: str
    content: bytes
    seconds: int = 0
    """The length of a voice note."""


def _photo() -> File:
    Image.new("RGB", (8, 8), "red").save(picture := io.BytesIO(), "JPEG")
    return File("bicycle.jpg", "image/jpeg", picture.getvalue())


def _voice(seconds: int) -> File:
    with wave.open(sound := io.BytesIO(), "wb") as recording:
        recording.setparams((1, 1, 8000, 0, "NONE", ""))
        recording.writeframes(b"\x80" * 8000 * seconds)
    return File("voice.wav", "audio/wav", sound.getvalue(), seconds)


PHOTO, VOICE = _photo(), _voice(3)


@dataclass
class Line:
    """A message as the platform holds it, from a person or from the bot."""

    text: str
    by: Person
    chat: Chat
    """The group, or the person whose private chat with the bot it is. A thread counts as its channel."""
    id: str = ""
    reply_to: "Line | None" = None
    file: File | None = None
    uploads: list[Upload] = field(default_factory=list)
    """The files that the bot sent."""
    raw: dict[str, Any] = field(default_factory=dict)
    """The message in the platform's own terms."""


class Platform(ABC):
    name: ClassVar[str]
    """What Hermes calls it."""

    def __init__(self) -> None:
        super().__init__()
        self.people = {person.id: person for person in (BOT, OWNER, HOUSEMATE, STRANGER)}
        self.groups = [FAMILY]
        self._sent: list[Line] = []
        self._last_sent_at = 0.0

    @abstractmethod
    def user_id(self, person: Person) -> str:
        """A person's id, as an allow-list spells it."""

    @abstractmethod
    def chat_id(self, chat: Chat) -> str:
        """A chat's id, as Hermes spells it."""

    @abstractmethod
    def _configure(self, home: Home, allowed: Sequence[Person]) -> None: ...

    @abstractmethod
    def _post(self, line: Line) -> None:
        """Give a line its id and deliver it. What ``line.raw`` holds already overrides the usual fields."""

    @property
    def is_listening(self) -> bool:
        """Whether the bot would hear a message that is sent now."""
        return True

    @property
    def sent(self) -> list[Line]:
        """The bot's messages, as they stand after its edits."""
        return self._sent

    def address(self, person: Person) -> str:
        """A person, as the ``owners`` setting spells them."""
        return f"{self.name}:{self.user_id(person)}"

    def mention(self, person: Person = BOT) -> str:
        """What stands in a message's text when it mentions someone."""
        return f"@{person.name.lower()}"

    def typed(self, text: str) -> str:
        """What the platform makes of plain text that a person types."""
        return text

    def connect(self, home: Home, *allowed: Person) -> None:
        """Connect the bot, and admit ``allowed``, or else the owner alone."""
        self.people |= {person.id: person for person in allowed}
        for limit in ("plugins.load_timeout_seconds", "gateway.platform_connect_timeout"):
            home.set(limit, 120)  # On a busy machine Hermes gives up on its own adapter.
        home.set(f"platforms.{self.name}.typing_indicator", False)
        home.set(f"platforms.{self.name}.gateway_restart_notification", False)
        self._configure(home, allowed or (OWNER,))

    def say(
        self,
        text: str = "",
        by: Person = OWNER,
        to: Group | None = None,
        *,
        reply_to: Line | None = None,
        file: File | None = None,
        **raw: Any,
    ) -> Line:
        """Send a message. ``raw`` adds the platform's own fields, such as Discord's ``sticker_items``."""
        self.people[by.id] = by
        line = Line(text, by, to or by, reply_to=reply_to, file=file, raw=raw)
        self._post(line)
        return line

    def edit(self, line: Line, text: str) -> None:
        raise NotImplementedError(f"{self.name} passes no edit on")

    def delete(self, line: Line) -> None:
        raise NotImplementedError(f"{self.name} passes no deletion on")

    def command(self, text: str, by: Person = OWNER, to: Group | None = None) -> None:
        """Give a slash command in the way that the platform's own app does."""
        self.say(text, by, to)

    def ask(
        self, text: str = "", by: Person = OWNER, to: Group | None = None, *, expect: str = "", **options: Any
    ) -> str:
        """Say something or give a command, and return the bot's next message there that holds ``expect``."""
        self.settle()
        since = len(self.sent)
        (self.command if text.startswith("/") else self.say)(text, by, to, **options)
        return self.wait_for_message(to or by, expect, since).text

    def settle(self) -> None:
        """Pause as a person would. For a moment after its reply, Hermes still counts as busy."""
        wait_for(lambda: self.is_listening, f"the bot to connect to {self.name}")
        wait_for(lambda: time.monotonic() - self._last_sent_at > 0.4, "the bot to fall quiet")

    def sent_to(self, chat: Chat, since: int = 0) -> list[Line]:
        return [line for line in self.sent[since:] if line.chat == chat and not line.text.startswith(_BUSY)]

    def wait_for_message(self, chat: Chat, holding: str = "", since: int = 0) -> Line:
        def arrived() -> Line | None:
            return next((line for line in self.sent_to(chat, since) if holding in line.text), None)

        try:
            return wait_for(arrived, f"{holding!r} on {self.name}", interval=0.05)
        except TimeoutError as error:
            error.add_note(f"{chat} was sent: {[line.text for line in self.sent_to(chat, since)[-5:]]}")
            raise

    def _allow_list(self, allowed: Sequence[Person]) -> str:
        return ",".join(map(self.user_id, allowed))

    def _find_chat(self, chat_id: str) -> Chat | None:
        chats: list[Chat] = [*self.people.values(), *self.groups]
        return next((chat for chat in chats if self.chat_id(chat) == chat_id), None)

    def _find_person(self, user_id: str) -> Person | None:
        return next((person for person in self.people.values() if self.user_id(person) == user_id), None)

    def _mentioned(self, text: str) -> list[Person]:
        return [person for person in self.people.values() if self.mention(person) in text]

    def _hear(self, line: Line) -> None:
        """Take a message from the bot."""
        self._last_sent_at = time.monotonic()
        self._sent.append(line)


class Clock:
    """The time in whole units, never the same twice: several platforms know a message by it."""

    def __init__(self, units_per_second: int) -> None:
        self._nanoseconds = 10**9 // units_per_second
        self._last = 0

    def __call__(self) -> int:
        self._last = now = max(self._last + 1, time.time_ns() // self._nanoseconds)
        return now
