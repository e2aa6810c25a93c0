"""Running an export, and choosing its chats."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ..messages import Chat
from . import conversations, pages
from .conversations import Conversation
from .pages import ExportError

IsNamedBy = Callable[[str, Chat, str], bool]
"""Whether a name is that of a chat, which has the given folder."""


def run(root: Path, folder: Path, wanted: Sequence[str], is_named_by: IsNamedBy, *, me: str = "") -> int:
    try:
        if folder.resolve().is_relative_to(root.resolve()):
            raise ExportError(f"{folder} lies in the vault. Name a folder outside it.")
        if not (found := conversations.all_in(root)):
            raise ExportError(f"The vault {root} holds no chats yet.")
        named = [_only(name, found, is_named_by) for name in wanted]
        chats = pages.export([each for each in found if each in named or not named], folder, me=me)
    except ExportError as error:
        print(error, file=sys.stderr)
        return 1
    count = sum(chat.count for chat in chats)
    print(f"Exported {count:,} message{'s' * (count != 1)} of {len(chats)} chat{'s' * (len(chats) != 1)}.")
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
