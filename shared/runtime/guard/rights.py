"""What one caller may do with Hermes's tools, under the claims of all the installed plugins."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..hermes.caller import Caller, identity, is_same_person, maker_of
from ..hermes.host import HOUSEHOLD, is_isolated
from ..hermes.owners import admitted_people, command_to_list, is_owner, is_owner_in_private, who_owns
from ..hermes.peers import Peer
from ..settings.config import config_value
from ..settings.parsers import SHARED_OWNERS_KEY, texts
from ..storage import exported
from . import belongings, places
from .paths import locate, named_in
from .places import Places
from .reach import COMMANDS, REACH, WRITERS, Reach, is_browser_remote, reach_of, sandbox_mounts

TRUSTED_KEY = "plugins.trusted"
# These run code, read a folder's instructions, or begin a turn at Hermes's own terminal.
_JOB_POWERS = ("script", "monitor", "monitor_script", "monitor_url", "no_agent", "workdir")


def trusted() -> list[str]:
    """Accounts, and sources such as ``api_server``."""
    entries = (entry.partition(":") for entry in texts(config_value(*TRUSTED_KEY.split(".")) or ()))
    return [identity(source, user) if user else source.strip().lower() for source, _, user in entries]


@dataclass(frozen=True)
class Rights:
    caller: Caller
    claims: Sequence[Peer]

    @cached_property
    def is_guest(self) -> bool:
        """A guest loses tools, unless the only plugin installed holds nobody's words."""
        return self._holds_words and not (self._is_owner or _is_so(self._is_trusted))

    @cached_property
    def places(self) -> Places:
        """A plugin's data is closed to all but its owner in private, and Hermes's whole home to a guest."""
        is_open = {claim.plugin_id: self._is_alone_with(claim.owners) for claim in self.claims}
        closed = [
            folder
            for plugin_id in (places.PLUGIN_IDS if self._holds_words else is_open)
            if not (is_open[plugin_id] if plugin_id in is_open else self._is_alone_with(tuple))
            for folder in places.data_of(plugin_id)
        ]
        closed += [path for folder in set(closed) for path in exported.listed(folder)]
        for claim in self.claims:
            if not is_open[claim.plugin_id]:
                with suppress(ValueError):  # With a bad setting, the folders that the settings name remain.
                    closed += (folder.resolve() for folder in claim.folders())
        if self.is_guest:
            readable = [home / "skills" for home in places.homes()]
            readable += (skills for home in places.homes() for skills in home.glob("plugins/*/*/skills"))
            with suppress(OSError):
                readable += belongings.files_of(self.caller)
            return Places([*closed, *places.homes(), *places.machine()], readable)
        if self.is_overheard:
            closed += (*places.history(), *places.data_of(HOUSEHOLD))
        return Places(closed)

    @cached_property
    def is_overheard(self) -> bool:
        """Whether the reply goes to a chat that people without the caller's rights can read."""
        return self._holds_words and any(
            chat.origin == "chat" and (not chat.is_private or self._of(chat).is_guest)
            for chat in self.caller.readers
        )

    def refusal(self, tool: str, args: Mapping[str, Any], task_id: str) -> str | None:
        reach = Reach.NOTHING if REACH.get(tool) is Reach.NOTHING or not self.is_guest else reach_of(tool)
        if reach is not Reach.NOTHING and not self._may_reach(reach, tool, args):
            return f"`{tool}` {reach.value}, so only this Hermes's owner can use it. {self._remedy()}"
        if tool == "session_search" and is_isolated() and not self.caller.is_private:
            return "Other people can read this chat. Ask me in a private one."
        if not (names := set(named_in(args, tool))) or not self.places.closed:
            return None
        paths = [locate(name, task_id) for name in names]
        if tool == "search_files" and not is_isolated():  # What it finds from above is sifted.
            paths = [path for path in paths if self.places.encloses(path)]
        if any(map(self.places.bars, paths)):
            remedy = f" {self._remedy()}" if self.is_guest else ""
            return (
                "That path is, or holds, private data. Only this Hermes's owner can use it, in a private "
                f"chat. Other files and folders can be used as usual.{remedy}"
            )
        if tool in WRITERS and self.is_guest and any(map(self._is_read_only, paths)):
            return (
                f"That file steers this machine, so only this Hermes's owner can change it. {self._remedy()}"
            )
        return None

    def refusal_of_command(self, command: str) -> str | None:
        if command not in COMMANDS or not self.is_guest:
            return None
        return (
            f"/{command} {COMMANDS[command].value}, so only this Hermes's owner can use it. {self._remedy()}"
        )

    def bars_any(self, names: Iterable[str]) -> bool:
        return any(self.places.bars(locate(name)) for name in names if self.places.closed)

    def owns_job(self, name: object) -> bool:
        from cron.jobs import resolve_job_ref

        with suppress(LookupError):  # Several jobs have that name.
            if self.caller.origin == "chat" and (job := resolve_job_ref(str(name))):
                return is_same_person(self.caller, maker_of(job).identity)
        return False

    @cached_property
    def _holds_words(self) -> bool:
        return any(claim.holds_words for claim in self.claims)

    @cached_property
    def _is_owner(self) -> bool:
        """Hermes's owner, or whoever all the plugins that name an owner agree on."""
        if _is_so(lambda: is_owner(self.caller, ())):
            return True
        named = []
        for claim in self.claims:
            with suppress(Exception):
                named += [owners] if claim.holds_words and (owners := claim.owners()) else []
        return bool(named) and all(is_owner(self.caller, owners) for owners in named)

    def _of(self, person: Caller) -> "Rights":
        return self if person == self.caller else Rights(person, self.claims)

    def _is_alone_with(self, owners: Callable[[], Sequence[str]]) -> bool:
        is_local = self.caller.origin == "local" and not self.caller.delivers_to
        return is_local or _is_so(lambda: is_owner_in_private(self.caller, owners()))

    def _is_trusted(self) -> bool:
        if self._name == "kanban" and len(admitted_people()) <= 1:
            return True  # Nobody but the owner can have set the task.
        names = trusted()
        is_named = self.caller.origin == "chat" and any(is_same_person(self.caller, name) for name in names)
        return is_named or self._name in names or self.caller.platform in names

    @cached_property
    def _name(self) -> str:
        """The caller's account, or else its source."""
        from gateway.session_context import get_session_env

        if self.caller.origin == "chat":
            return self.caller.identity
        source = (
            "kanban" if os.environ.get("HERMES_KANBAN_TASK") else get_session_env("HERMES_SESSION_SOURCE")
        )
        return self.caller.platform or str(source).lower() or self.caller.origin

    def _remedy(self) -> str:
        remedy = f"The owner can allow it with {command_to_list(TRUSTED_KEY, *trusted(), self._name)}."
        if self.caller.origin != "chat" or any(who_owns(c.owners(), "")[0] for c in self.claims):
            return remedy
        command = command_to_list(SHARED_OWNERS_KEY, self._name)
        return f"No owner is named yet. If it is you, run this on Hermes's machine: {command}. {remedy}"

    def _may_reach(self, reach: Reach, tool: str, args: Mapping[str, Any]) -> bool:
        if reach is Reach.SHELL:
            return not any(map(Places(self.places.closed).bars, sandbox_mounts()))
        if reach is Reach.JOBS:
            return self._may_manage_jobs(args)
        if tool.startswith("discord"):
            return str(args.get("channel_id") or self.caller.chat_id) == self.caller.chat_id
        return reach is Reach.BROWSER and is_browser_remote()

    def _may_manage_jobs(self, args: Mapping[str, Any]) -> bool:
        action = str(args.get("action")).strip().lower()
        if action == "list":
            return not is_isolated()  # The list is sifted.
        sources = args.get("context_from") or []
        jobs = [job for job in (sources if isinstance(sources, list) else [sources]) if job != "self"]
        # A job that a job or a program makes has no recorded maker, and would pass for the owner's.
        has_maker = self.caller.origin == "chat" and self.caller.delivers_to is None
        return (
            (has_maker if action == "create" else self.owns_job(args.get("job_id")))
            and all(map(self.owns_job, jobs))
            and not any(map(args.get, _JOB_POWERS))
            and "bot-chat" not in f"{args.get('deliver')} {args.get('failure_deliver')}".lower()
        )

    def _is_read_only(self, path: Path) -> bool:
        if path in self.places.readable and path.is_file():
            return False
        return self.places.encloses(path) or places.is_obeyed(path)


def _is_so(question: Callable[[], bool]) -> bool:
    """Unknown means no."""
    try:
        return question()
    except Exception:
        return False
