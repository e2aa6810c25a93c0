"""Noticing that the data folder is a copy, or was put back from one.

The database names an empty file and its time of change, which no copying can carry over. The file is
replaced whenever something that matters has changed, so an older database names one that is gone.
"""

from pathlib import Path

from ..model.state import HOUR, Mark, State, new_id


def is_copy(folder: Path, state: State) -> bool:
    if not (mark := state.mark):
        return False
    try:
        found = (folder / mark.name).stat()
    except FileNotFoundError:
        return True
    # A nightly chown changes that time too, and must not start the count afresh for ever.
    return found.st_ino != mark.inode if state.is_copy else found.st_ctime_ns != mark.changed_ns


def what_matters(state: State) -> str:
    people = [witness.id for witness in state.witnesses], [chat.address for chat in state.chats]
    letters = [(envelope.id, envelope.carried_at, envelope.destination) for envelope in state.envelopes]
    return repr((state.phase, state.uptime // HOUR, len(state.holds), state.removed, people, letters))


def new_mark(folder: Path) -> Mark:
    (path := folder / f"mark-{new_id()}").touch(0o600)
    made = path.stat()
    return Mark(path.name, made.st_ctime_ns, made.st_ino)
