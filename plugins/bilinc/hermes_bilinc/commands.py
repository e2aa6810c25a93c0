"""``/bilinc``: each person's own memories and the household's, without the model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import tzinfo

from . import host
from ._shared.hermes.caller import Caller, current_caller
from ._shared.hermes.host import hermes_home, timezone
from ._shared.hermes.owners import is_owner, refusal
from ._shared.hermes.replies import inert
from ._shared.search.gate import Message, speaks_of_self
from ._shared.settings.config import config_value
from ._shared.settings.parsers import SettingsError
from ._shared.text.folding import fold
from .memories.errors import BilincError, Refused
from .memories.records import text_of
from .memories.spaces import Space
from .recall.block import Found, staleness
from .recall.query import LONGEST_QUERY
from .settings import PLUGIN_ID, SETTINGS_KEY, current_settings
from .stores.base import Store
from .stores.editing import Editor
from .stores.keeper import MemoryKeeper
from .terminal.report import memories, one_line, time_of

USAGE = (
    "/bilinc list [PAGE]\n/bilinc search WORDS\n/bilinc history KEY\n/bilinc pin KEY, or unpin KEY\n"
    "/bilinc restore KEY [NUMBER]\n/bilinc forget KEY\n"
    "/bilinc join, or leave: whether this group may use the household's memories"
)
_IDLE = "The agent does not use these memories until you run `hermes memory setup bilinc`."
PATIENCE = 5.0
_PAGE, _MOST_FOUND, _MOST_CHANGES, _LONGEST_SHOWN = 12, 8, 12, 200


def answer(typed: str) -> str:
    verb, rest = [*typed.split(maxsplit=1), "", ""][:2]
    try:
        return inert(_answer(current_caller(), verb.lower(), rest.strip()))
    except (BilincError, SettingsError, OSError) as error:
        message = str(error).rstrip(".")
        return inert(f"{message[:1].upper()}{message[1:]}.")


def open_keeper() -> MemoryKeeper:
    """For ``/forget``."""

    def open_store() -> tuple[Store, Space]:
        active = host.active(hermes_home())
        return active.store, host.owners_space_of(active)

    return MemoryKeeper(lambda caller: refusal(caller, current_settings().owners, SETTINGS_KEY), open_store)


def _answer(caller: Caller, verb: str, rest: str) -> str:
    active = host.active(hermes_home())
    if not (caller.is_person and (space := host.space_for(caller, active))):
        raise Refused("Hermes does not say who is asking, so there are no memories to show")
    is_owners = is_owner(caller, active.settings.owners)
    if verb in ("join", "leave"):
        return _admit_group(caller, active, joins=verb == "join", is_owners=is_owners)
    rewrite = (
        host.rewrite_builtin if is_owners else lambda *_: "only the owner can change the built-in memory"
    )
    chat = _Chat(active.store, space, Editor(active.store, rewrite, host.withhold, PATIENCE), timezone())
    if verb in ("", "list"):
        is_idle = is_owners and config_value("memory", "provider") != PLUGIN_ID
        return "\n\n".join(filter(None, [chat.list(rest), _IDLE * is_idle, USAGE * (not verb)]))
    verbs = {name: getattr(chat, name) for name in ("search", "history", "pin", "unpin", "restore", "forget")}
    return str(verbs[verb](rest)) if verb in verbs and rest else USAGE


def _admit_group(caller: Caller, active: host.Active, *, joins: bool, is_owners: bool) -> str:
    if caller.is_private:
        raise Refused("send that in a group. A private chat always has the household's memories")
    if not is_owners:
        raise Refused("only this Hermes's owner can say which groups are the household's")
    label = Space.of(active.store.profile, caller).label
    host.choice_file(hermes_home()).admit_group(label, is_admitted=joins)
    return f"Everyone in this group can {'now' if joins else 'no longer'} use the household's memories."


@dataclass(frozen=True)
class _Chat:
    store: Store
    space: Space
    editor: Editor
    zone: tzinfo | None

    def list(self, typed: str) -> str:
        if typed and not re.fullmatch(r"[1-9][0-9]{0,6}", typed):
            return USAGE
        problem, page = self.store.renew(PATIENCE), int(typed or 1)
        found = self.store.table.newest(self.space, _PAGE, (page - 1) * _PAGE)
        total = self.store.table.size(self.space)
        more = f" For more: /bilinc list {page + 1}" if page * _PAGE < total else ""
        entries = [self._entry(Found(self.space.name(memory.key) or "", memory)) for memory in found]
        return "\n\n".join([*entries, f"{memories(total)}.{more}", *self._caveat(problem)])

    def search(self, words: str) -> str:
        self.store.prepare()
        question = Message(words[:LONGEST_QUERY], speaks_of_self(words))
        found = self.store.finder.match(self.space, question, None).found[:_MOST_FOUND]
        entries = [self._entry(item) for item in found] or ["No memory matches that."]
        return "\n\n".join([*entries, *self._caveat(self.store.problem())])

    def history(self, typed: str) -> str:
        changes = self.store.history(self._keys(typed)).changes
        lines = []
        for place, change in enumerate(changes[:_MOST_CHANGES]):
            reason = f": {_as_code(change.reason)}" if change.reason else ""
            value = "" if change.after is None else f"\n{_as_code(text_of(change.after))}"
            lines.append(
                f"{len(changes) - place} · {time_of(change.at, self.zone)} · {change.action}{reason}{value}"
            )
        older = len(changes) - _MOST_CHANGES
        return "\n\n".join(lines + [f"Older changes: {older}."] * (older > 0))

    def pin(self, typed: str) -> str:
        self.editor.pin(self._keys(typed), pins=True)
        return "Pinned. It is now in every turn."

    def unpin(self, typed: str) -> str:
        self.editor.pin(self._keys(typed), pins=False)
        return "Unpinned."

    def restore(self, typed: str) -> str:
        numbered = re.fullmatch(r"(.+?)\s+([0-9]{1,6})", typed)
        if numbered and not self.store.table.rows(self._keys(typed)):
            return f"Restored:\n{_as_code(self.editor.restore(self._keys(numbered[1]), int(numbered[2])))}"
        return f"Restored:\n{_as_code(self.editor.restore(self._keys(typed), None))}"

    def forget(self, typed: str) -> str:
        self.editor.forget(self._keys(typed))
        return "Forgotten, with its history."

    def _keys(self, typed: str) -> tuple[str, ...]:
        """A phone changes the case of a key, and puts in spaces for its underscores."""
        keys = self.space.keys(name := typed.strip("`\"'“”"))
        if self.store.table.rows(keys):
            return keys
        wanted = fold(name).replace("_", " ")
        names = (self.space.name(memory.key) or "" for memory in self.store.table.newest(self.space))
        alike = {each for each in names if fold(each).replace("_", " ") == wanted}
        return self.space.keys(alike.pop()) if len(alike) == 1 else keys

    def _entry(self, item: Found) -> str:
        item = self.store.told_apart(self.space, item)
        pin = " · pinned" * item.memory.is_pinned
        return f"{_as_code(item.name)} · {item.date(self.zone)}{pin}\n{_as_code(item.memory.text)}"

    def _caveat(self, problem: str | None) -> Iterator[str]:
        if problem:
            yield staleness(problem, self.store.refreshed(), self.zone)


def _as_code(text: str) -> str:
    """Chat apps would take the underscores and asterisks out of anything else, and follow its links."""
    return "`" + re.sub(r"(?<=\])(?=\()", " ", one_line(text, _LONGEST_SHOWN).replace("`", "'")) + "`"
