"""Running an export, and choosing its chats."""

import difflib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ..messages import Chat
from ..vault import names
from . import conversations, pages
from .conversations import Conversation
from .pages import ExportError
from .shown import Reading

IsNamedBy = Callable[[str, Chat, str], bool]
"""Whether a name is that of a chat, which has the given folder."""
_PEOPLE_LISTED = 20
_TAKEN_BACK = "deleted and disappearing messages, earlier versions, and the places in photos"


def run(
    root: Path,
    folder: Path,
    wanted: Sequence[str],
    is_named_by: IsNamedBy,
    *,
    me: str,
    keeps_everything: bool,
) -> int:
    try:
        if folder.resolve().is_relative_to(root.resolve()):
            raise ExportError(f"{folder} lies in the vault. Name a folder outside it.")
        if not (found := conversations.all_in(root)):
            raise ExportError(f"The vault {root} holds no chats yet.")
        named = [_only(name, found, is_named_by) for name in wanted]
        readings = [
            Reading(each, keeps_everything=keeps_everything) for each in found if each in named or not named
        ]
        people = sorted({name for each in readings for name in each.people})
        if me and names.loose(me) not in map(names.loose, people):
            listed = ", ".join(difflib.get_close_matches(me, people, _PEOPLE_LISTED, 0))
            raise ExportError(f"Nobody in those chats is called {me!r}. Give --me one of these: {listed}.")
        chats = pages.export(readings, folder, me=me, keeps_places=keeps_everything)
    except ExportError as error:
        print(error, file=sys.stderr)
        return 1
    count = sum(chat.count for chat in chats)
    print(f"Exported {count:,} message{'s' * (count != 1)} of {len(chats)} chat{'s' * (len(chats) != 1)}.")
    if keeps_everything:
        print(f"This site is for your own use: it keeps {_TAKEN_BACK}.")
    else:
        print(f"This site is fit to hand over: it leaves out {_TAKEN_BACK}. --everything keeps them.")
    print(f"Open {folder.resolve() / 'index.html'}")
    return 0


def _only(name: str, found: Sequence[Conversation], is_named_by: IsNamedBy) -> Conversation:
    """An export is handed to people, so a namesake's chat must not come along."""
    named = [each for each in found if is_named_by(name, each.chat, each.folder)]
    if len(named) == 1:
        return named[0]
    choices = (
        f"\n  {each.chat.platform}:{each.chat.id or each.folder}  {each.chat.title}"
        for each in named or found
    )
    subject = "Several chats are" if named else "No chat is"
    raise ExportError(f"{subject} called {name!r}. Name one of these:{''.join(choices)}")
