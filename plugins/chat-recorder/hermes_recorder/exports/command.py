"""Running an export, and choosing its chats."""

import difflib
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from ..messages import Chat
from ..people.links import Links
from ..people.persons import People, Speaker
from ..text.plurals import counted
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
    data: Path,
    links: Links,
    owners: Sequence[str],
    me: str,
    keeps_everything: bool,
) -> int:
    try:
        if folder.resolve().is_relative_to(root.resolve()):
            raise ExportError(f"{folder} lies in the vault. Name a folder outside it.")
        if not (found := conversations.all_in(root)):
            raise ExportError(f"The vault {root} holds no chats yet.")
        read = cache(lambda place: Reading(found[place], keeps_everything=keeps_everything))

        def people_in(places: Iterable[int]) -> People:
            return People({found[place].chat: read(place).speakers for place in places}, links, owners)

        everyone = people_in(range(len(found))) if links.people else None
        named = [
            each
            for name in wanted
            for each in _theirs(name, found, everyone) or [_only(name, found, is_named_by)]
        ]
        places = [place for place, each in enumerate(found) if each in named or not named]
        is_me = _is_me(me, everyone or people_in(places))
        chats = pages.export(
            list(map(read, places)), folder, data, is_me=is_me, keeps_places=keeps_everything
        )
    except ExportError as error:
        print(error, file=sys.stderr)
        return 1
    count = sum(chat.count for chat in chats)
    print(f"Exported {counted(count, 'message')} of {counted(len(chats), 'chat')}.")
    if keeps_everything:
        print(f"This site is for your own use: it keeps {_TAKEN_BACK}.")
    else:
        print(f"This site is fit to hand over: it leaves out {_TAKEN_BACK}. --everything keeps them.")
    print(f"Open {folder.resolve() / 'index.html'}")
    return 0


def _is_me(typed: str, people: People) -> pages.IsMe:
    meant = [person for person in people.named(typed, whole=True) if person.names] if typed else []
    if typed and not meant:
        listed = ", ".join(
            difflib.get_close_matches(typed, {each.name for each in people}, _PEOPLE_LISTED, 0)
        )
        raise ExportError(f"Nobody in those chats is called {typed!r}. Give --me one of these: {listed}.")

    @cache
    def is_me(reading: Reading, speaker: Speaker) -> bool:
        """With one person in a chat, it is theirs with the bot. signal-export calls its user Me."""
        platform = reading.conversation.chat.platform
        if (speaker.name, platform) == ("Me", "signal"):
            return True
        return (
            people.of(platform, speaker) in meant
            if typed
            else {each.name for each in reading.speakers} == {speaker.name}
        )

    return is_me


def _theirs(name: str, found: Sequence[Conversation], people: People | None) -> list[Conversation]:
    """The one-to-one chats with a person whose accounts are linked. Not their own with the agent."""
    named = people.named(name, whole=True) if people and ":" not in name else []
    if not people or len(named) != 1 or len(named[0].accounts) < 2:
        return []
    return [
        each
        for each in found
        if people.counterpart(each.chat) is named[0] and not people.is_with_the_bot(each.chat)
    ]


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
