# Generated from shared/runtime/forgetting/history.py by `nox -s vendor`. Do not edit.
"""Taking sentences out of Hermes's stored conversations, and leaving the rest of each as it is.

``SessionDB.replace_messages`` refuses a conversation that has been compacted, and drops what was archived. So
rows are changed in place, through SessionDB's own write path, whose triggers keep Hermes's search in step.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..hermes.caller import AUTOMATED, LOCAL_SOURCES, Caller
from ..hermes.host import hermes_home
from . import replay
from .keepers import Sought, Trace
from .sentences import FORGOTTEN, rewritten, without
from .sought import Copies

OUT_OF_REACH = (
    "the chat itself, on your devices and the platform",
    "Hermes's logs, cached files, job outputs and terminal input history",
    "backups and screen recordings",
    "what your model's provider has kept",
)

_WORDS = ("content", "api_content", "tool_calls", "reasoning", "reasoning_content", "display_metadata")
_SIGNED = ("reasoning_details", "codex_reasoning_items", "codex_message_items")
_ABOUT = ("title", "last_activity_description")
_LARGEST_REWRITTEN = 200 * 2**20
"""Hermes can store no turn while its whole file is being rewritten."""

Choose = Callable[["Session", dict[str, Any], str], Collection[str]]
"""Given a session, a row and some prose in that row, the sentences to remove."""


@dataclass(frozen=True)
class Session:
    row: dict[str, Any]
    person: Caller
    """Who began it, or began the conversation that it is a part of."""

    @property
    def id(self) -> str:
        return str(self.row["id"])


def chat_of(caller: Caller) -> str:
    return f"{caller.platform}:{caller.chat_id}" if caller.origin == "chat" else "local"


class History:
    """Other people's private conversations are neither shown nor changed."""

    def __init__(self, is_owner: Callable[[Caller], bool]) -> None:
        self._is_owner = is_owner

    def find(self, sought: Sought) -> Iterable[Trace]:
        found: dict[str, Trace] = {}

        def note(session: Session, row: dict[str, Any], text: str) -> Collection[str]:
            if held := sought.sentences_in(text):
                author = self._author(session, row)
                found.update(
                    {
                        f"{author}\n{each}": Trace(f"{author}\n{each}", "Hermes's history", each, author)
                        for each in held
                    }
                )
            return ()

        _rewrite(sought, self._is_open, note)
        return found.values()

    def forget(self, sought: Sought, keys: Collection[str]) -> Iterable[str]:
        def choose(session: Session, row: dict[str, Any], text: str) -> Collection[str]:
            return [
                each for each in sought.sentences_in(text) if f"{self._author(session, row)}\n{each}" in keys
            ]

        _rewrite(sought, self._is_open, choose)
        return compact(sought)

    def _is_open(self, session: Session) -> bool:
        return not session.person.is_private or self._is_owner(session.person)

    def _author(self, session: Session, row: dict[str, Any]) -> str:
        person = session.person
        is_theirs = row.get("role") == "user" and person.origin == "chat" and not self._is_owner(person)
        return person.identity if is_theirs else ""


def stop_replaying(texts: Iterable[str], caller: Caller) -> None:
    """Take the copies of forgotten memories out of every conversation, and out of the turn that is running.

    Outside the caller's own chat, what people typed stays. It blocks.
    """
    sought, own = Copies(texts), chat_of(caller)

    def choose(session: Session, row: dict[str, Any], text: str) -> Collection[str]:
        is_own = row.get("role") != "user" or (
            chat_of(session.person) == own and session.person.user_id == caller.user_id
        )
        return [each for each in sought.sentences_in(text) if is_own or each not in str(row["content"])]

    _rewrite(sought, lambda _: True, choose, prompts=True)


def private_chats(is_owner: Callable[[Caller], bool]) -> set[str]:
    with _opened() as store:
        people = {session.person for session in (_sessions(store) if store else ())}
    return {chat_of(person) for person in people if person.is_private and is_owner(person)}


def erase(sought: Sought) -> bool:
    """Remove every match in ``sought.chat``. Returns whether there was one."""
    return _rewrite(sought, lambda _: True, lambda _, __, text: sought.sentences_in(text))


def compact(sought: Sought) -> list[str]:
    """Leave no byte of what was removed in Hermes's file. Returns what could not be reached."""

    def forget_deliveries(db: sqlite3.Connection) -> None:
        """Hermes keeps each reply for a week after sending it, the list that /forget showed included."""
        if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'delivery_obligations'").fetchone():
            sent = db.execute("SELECT rowid, content FROM delivery_obligations WHERE state != 'pending'")
            gone = [(FORGOTTEN, row) for row, content in sent.fetchall() if sought.sentences_in(content)]
            db.executemany("UPDATE delivery_obligations SET content = ? WHERE rowid = ?", gone)

    with _opened() as store:
        if not store:
            return []
        store._execute_write(forget_deliveries)
        if (store.logical_size_bytes() or 0) <= _LARGEST_REWRITTEN:
            store.vacuum()
            return []
    return ["unused space in Hermes's large history file, until you run `hermes sessions optimize`"]


@contextmanager
def _opened() -> Iterator[Any]:
    from hermes_state_registry import acquire, release

    store = acquire(path) if (path := hermes_home() / "state.db").exists() else None
    try:
        yield store
    finally:
        if store:
            release(store)


def _rewrite(
    sought: Sought, is_meant: Callable[[Session], bool], choose: Choose, *, prompts: bool = False
) -> bool:
    erased: defaultdict[str, set[str]] = defaultdict(set)
    changes: list[tuple[str, object, dict[str, Any]]] = []

    def changed(session: Session, row: dict[str, Any], columns: Iterable[str]) -> dict[str, Any]:
        def change(text: str) -> str:
            if unwanted := choose(session, row, text):
                erased[session.id].update(unwanted)
            return without(text, unwanted)

        pairs = ((name, rewritten(row[name], change)) for name in columns if row.get(name))
        return {name: new for name, new in pairs if new != row[name]}

    with _opened() as store:
        for session in _sessions(store) if store else ():
            if sought.chat not in ("", chat_of(session.person)) or not is_meant(session):
                continue
            rows = store._read_all(
                "SELECT * FROM messages WHERE session_id = ? AND timestamp >= ?", (session.id, sought.since)
            )
            for row in map(dict, rows):
                if new := changed(session, row, (*_WORDS, *_SIGNED)):
                    changes.append(("messages", row["id"], new | dict.fromkeys(row.keys() & _SIGNED)))
            if rows and (new := changed(session, session.row, _ABOUT)):
                changes.append(("sessions", session.id, dict.fromkeys(new)))  # Two titles may not be equal.
            if prompts and (new := changed(session, store.get_session(session.id), ["system_prompt"])):
                store.update_system_prompt(session.id, new["system_prompt"])
        if erased:
            replay.withhold(erased)
            store._execute_write(lambda db: _update(db, changes))
    return bool(erased)


def _update(db: sqlite3.Connection, changes: Iterable[tuple[str, object, dict[str, Any]]]) -> None:
    for table, key, values in changes:
        db.execute(f"UPDATE {table} SET {' = ?, '.join(values)} = ? WHERE id = ?", (*values.values(), key))


def _sessions(store: Any) -> list[Session]:
    found: dict[str, Session] = {}
    for row in map(dict, store._read_all("SELECT * FROM sessions ORDER BY started_at", ())):
        source, *who = (str(row.get(name) or "") for name in ("source", "user_id", "chat_id", "chat_type"))
        if who[0] and who[1] and source not in LOCAL_SOURCES | AUTOMATED:
            person = Caller("chat", source, *who)
        elif parent := found.get(row["parent_session_id"]):
            person = parent.person
        elif who[0] and source not in LOCAL_SOURCES | AUTOMATED:  # From before Hermes noted a session's chat.
            person = Caller("chat", source, who[0], who[0], "dm")
        else:
            person = Caller("local")
        found[row["id"]] = Session(row, person)
    return list(found.values())
