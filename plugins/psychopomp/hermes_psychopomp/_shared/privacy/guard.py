# Generated from shared/runtime/privacy/guard.py by `nox -s vendor`. Do not edit.
"""Keeping Hermes's own file access out of a plugin's data, for everyone but the owner in private.

Hermes reads a file in three ways: through a tool, for ``@file:`` in a message, and to attach it to a reply.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..hermes.caller import Caller, acting_for, caller_of
from ..hermes.host import PluginContext, hermes_home
from ..hermes.owners import is_owner
from ..hermes.replies import inert

_NAMES_A_FILE = re.compile(r"(?:^|_)(?:path|file|dir|folder|url|image|audio|video|source|attachment)s?$")
_PATCH_HEADER = re.compile(r"\*\*\*\s*\w+\s+File:(.+)")
# Hermes finds a path with spaces in it too, so each way that one could end is tried.
_PATH_START = re.compile(r"(?<![\w./\\~-])(?=((?:~[\w.-]*/|/|[A-Za-z]:[/\\])[^\n]{1,1024}))")
_PATH_END = re.compile(r"""(?<=\w)(?!\w)""")
_REFERENCE = re.compile(r"""@(?=(?:file|folder):(`[^`\n]+`|"[^"\n]+"|'[^'\n]+'|\S+))""")
_MOST_SEARCH_ROOTS = 200


class FileGuard:
    """``owners`` gives the plugin's setting, and ``also`` any folders it keeps outside its data folder."""

    def __init__(
        self,
        plugin_id: str,
        owners: Callable[[], Sequence[str]],
        also: Callable[[], Iterable[Path]] = tuple,
    ) -> None:
        self._plugin_id, self._owners, self._also = plugin_id, owners, also

    def register(self, ctx: PluginContext) -> None:
        ctx.register_middleware("tool_request", self.narrow_search)
        ctx.register_hook("pre_tool_call", self.before_tool)
        ctx.register_hook("pre_gateway_dispatch", self.before_message)
        ctx.register_hook("transform_llm_output", self.before_reply)

    def before_tool(
        self, tool_name: str = "", args: object = None, task_id: str = "", session_id: str = "", **_: Any
    ) -> dict[str, str] | None:
        if not self._forbids(_named_in(args, tool_name), lambda: acting_for(session_id), task_id):
            return None
        message = (
            f"That path is, or holds, the private data of the {self._plugin_id} plugin. Only this Hermes's "
            "owner can use it, in a private chat. Other files and folders can be used as usual."
        )
        return {"action": "block", "message": message}

    def narrow_search(
        self, tool_name: str = "", args: Any = None, task_id: str = "", session_id: str = "", **_: Any
    ) -> dict[str, Any] | None:
        """Turn a search from a folder above the data into one of everything else there."""
        if tool_name != "search_files" or not self.before_tool(tool_name, args, task_id, session_id):
            return None
        try:
            folders = self._folders()
            asked = (_locate(name.strip(), task_id) for name in str(args.get("path") or ".").split(","))
            roots = [str(root) for path in asked for root in _around(path, folders)]
        except Exception:
            return None  # The search stays as it is, and is then refused.
        if not 0 < len(roots) <= _MOST_SEARCH_ROOTS or any("," in root for root in roots):
            return None
        return {"args": {**args, "path": ",".join(roots)}, "source": self._plugin_id}

    def before_message(self, event: Any = None, **_: Any) -> None:
        """The text is changed in place, because a returned rewrite would overrule other plugins' verdicts."""
        if "@f" not in (text := getattr(event, "text", None) or ""):
            return
        names = (_endings(reference[1].strip("`\"'")) for reference in _REFERENCE.finditer(text))
        if self._forbids((name for each in names for name in each), lambda: caller_of(event.source)):
            event.text = _REFERENCE.sub("@\u2060", text)

    def before_reply(self, response_text: str = "", session_id: str = "", **_: Any) -> str | None:
        files = (name for name in _paths_in(response_text) if os.path.isfile(os.path.expanduser(name)))  # noqa: PTH111, PTH113
        return inert(response_text) if self._forbids(files, lambda: acting_for(session_id)) else None

    def _forbids(self, names: Iterable[str], speaker: Callable[[], Caller], task_id: str = "") -> bool:
        """Where anything cannot be worked out, the answer is yes."""
        try:
            if not (names := set(names)) or self._trusts(speaker):
                return False
            folders = self._folders()
            return any(_touches(_locate(name, task_id), folders) for name in names)
        except Exception:
            return True

    def _trusts(self, speaker: Callable[[], Caller]) -> bool:
        try:
            caller = speaker()
            return caller.is_private and is_owner(caller, self._owners() if caller.origin == "chat" else ())
        except Exception:
            return False

    def _folders(self) -> list[Path]:
        from hermes_constants import get_default_hermes_root

        root = Path(get_default_hermes_root())
        homes = {hermes_home(), root, *root.glob("profiles/*")}
        own = [home / "plugin-data" / self._plugin_id for home in homes]
        return [folder.resolve() for folder in (*own, *self._also())]


def _named_in(args: object, tool_name: str) -> Iterator[str]:
    """Whatever a tool could take for a path."""
    if not isinstance(args, Mapping):
        return
    if tool_name == "search_files":
        # Hermes takes a path that does not exist for several, between commas or spaces.
        path = str(args.get("path") or "").strip() or "."
        yield from (path, *map(str.strip, path.split(",") if "," in path else path.split()))
        return
    for key, given in args.items():
        for value in given if isinstance(given, list) else [given]:
            if not isinstance(value, str):
                yield from _named_in(value, "")
            elif key == "patch":
                for header in _PATCH_HEADER.finditer(value):
                    yield from map(str.strip, (header[1], *header[1].split("->")))
            elif _NAMES_A_FILE.search(str(key)):
                if value.strip().lower().startswith("file:"):
                    from urllib.request import url2pathname

                    yield from (url2pathname(urlsplit(value.strip()).path), value.strip()[len("file://") :])
                elif value.strip() and not re.match(r"https?://|data:", value):
                    yield from (value, value.strip())
            elif "MEDIA:" in value:
                yield from filter(os.path.isfile, map(os.path.expanduser, _paths_in(value)))


def _paths_in(text: str) -> Iterator[str]:
    for start in _PATH_START.finditer(text):
        yield from _endings(start[1])


def _endings(text: str) -> Iterator[str]:
    return (text[: end.start()] for end in _PATH_END.finditer(text) if _is_whole(text, end.start()))


def _is_whole(text: str, end: int) -> bool:
    return not re.match(r"[/\\][\w.]", text[end : end + 2])


def _locate(name: str, task_id: str) -> Path:
    from tools.file_tools_paths import _resolve_path_for_task

    return Path(os.path.realpath(_resolve_path_for_task(name or ".", task_id or "default")))


def _touches(path: Path, folders: Sequence[Path]) -> bool:
    """Whether ``path`` lies in one of the folders, holds one, or is a hard link into one."""
    if any(_is_within(path, folder) or (folder.exists() and _is_within(folder, path)) for folder in folders):
        return True
    is_linked = os.path.isfile(path) and path.stat().st_nlink > 1  # noqa: PTH113
    return is_linked and any(_is_same(path, file) for folder in folders for file in folder.rglob("*"))


def _is_within(path: Path, folder: Path) -> bool:
    # By name is not enough where the disk ignores letter case.
    return path.is_relative_to(folder) or any(_is_same(step, folder) for step in (path, *path.parents))


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def _around(path: Path, folders: Sequence[Path]) -> Iterator[Path]:
    """What a search of ``path`` would read, without the folders. A search skips links and hidden names."""
    if not _touches(path, folders):
        yield path
    elif path.is_dir() and not any(_is_within(path, folder) for folder in folders):
        for entry in sorted(path.iterdir()):
            if (entry.is_dir() or entry.is_file()) and not (entry.name.startswith(".") or entry.is_symlink()):
                yield from _around(entry, folders)
