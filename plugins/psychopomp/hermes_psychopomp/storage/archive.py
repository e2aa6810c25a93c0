"""Everything worth keeping, as one JSON document: the spare copy, and the first part of a backup."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from ..model.attachments import Attachment
from ..model.kit import Kit
from ..model.pages import Page
from ..model.state import Chat, Envelope, SealingKey, State, Witness, new_id

MOST_IMPORTED = Field(max_length=20_000, fail_fast=True)


@dataclass
class Letter:
    envelope: Envelope
    sealed: str


@dataclass
class Person:
    name: str
    chat: Chat
    language: str = ""

    def as_witness(self) -> Witness:
        return Witness(new_id(), self.name, self.chat, language=self.language)


@dataclass
class LockedKeys:
    """The private keys in a Fernet token, under a key that scrypt derives from the passphrase."""

    salt: str
    token: str


@dataclass
class Archive:
    format: Literal["psychopomp"]
    version: Literal[1]
    name: str = ""
    chats: Annotated[list[Chat], MOST_IMPORTED] = field(default_factory=list)
    witnesses: Annotated[list[Person], MOST_IMPORTED] = field(default_factory=list)
    pages: Annotated[list[Page], MOST_IMPORTED] = field(default_factory=list)
    letters: Annotated[list[Letter], MOST_IMPORTED] = field(default_factory=list)
    key: SealingKey | None = None
    removed: list[str] = field(default_factory=list)
    private_keys: LockedKeys | None = None
    kit: Kit | None = None

    @property
    def attachments(self) -> list[Attachment]:
        owners = [*(page.files for page in self.pages), *(letter.envelope.files for letter in self.letters)]
        return list(dict.fromkeys(attachment for files in owners for attachment in files))


ARCHIVE = TypeAdapter(Archive)


def archive_of(state: State, pages: list[Page], sealed: dict[str, str], kit: Kit | None = None) -> Archive:
    """No code, invitation or count is in it."""

    def unproved(chat: Chat) -> Chat:
        return Chat(chat.address, chat.identity)

    return Archive(
        "psychopomp",
        1,
        state.name,
        [unproved(chat) for chat in state.chats],
        [Person(w.name, unproved(w.chat), w.language) for w in state.witnesses if w.chat],
        pages,
        [Letter(envelope, sealed.get(envelope.id, "")) for envelope in state.envelopes],
        state.key,
        state.removed,
        kit=kit,
    )
