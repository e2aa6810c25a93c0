# Generated from shared/runtime/guard/paths.py by `nox -s vendor`. Do not edit.
"""The files that a tool's arguments, a message or a reply could make Hermes open."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit

_NAMES_A_FILE = re.compile(r"(?:^|_)(?:path|file|dir|folder|url|image|audio|video|source|attachment)s?$")
_PATCH_HEADER = re.compile(r"\*\*\*\s*\w+\s+File:(.+)")
# Hermes finds a path with spaces in it too, so each way that one could end is tried.
_PATH_START = re.compile(r"(?<![\w./\\~-])(?=((?:~[\w.-]*/|/|[A-Za-z]:[/\\])[^\n]{1,1024}))")
_PATH_END = re.compile(r"""(?<=\w)(?!\w)""")
_REFERENCE = re.compile(r"""@(?=(?:file|folder):(`[^`\n]+`|"[^"\n]+"|'[^'\n]+'|\S+)|git:|diff\b|staged\b)""")


def referred_to(message: str) -> Iterator[str]:
    """What ``@file:`` and its like would add to a message. Those of git read the working folder."""
    for reference in _REFERENCE.finditer(message):
        name = (reference[1] or ".").strip("`\"'")
        yield from (name, name.rstrip(".,;!?") or name, *_endings(name))


def without_references(message: str) -> str:
    return _REFERENCE.sub("@\u2060", message)


def files_in(text: str) -> Iterator[str]:
    """The existing files that a text names. Hermes attaches those of a reply."""
    names = (name for start in _PATH_START.finditer(text) for name in _endings(start[1]))
    return filter(os.path.isfile, map(os.path.expanduser, names))


def named_in(args: object, tool_name: str) -> Iterator[str]:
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
                yield from named_in(value, "")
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
                yield from files_in(value)


def _endings(text: str) -> Iterator[str]:
    return (text[: end.start()] for end in _PATH_END.finditer(text) if _is_whole(text, end.start()))


def _is_whole(text: str, end: int) -> bool:
    return not re.match(r"[/\\][\w.]", text[end : end + 2])


def locate(name: str, task_id: str = "") -> Path:
    from tools.file_tools_paths import _resolve_path_for_task

    return Path(os.path.realpath(_resolve_path_for_task(name or ".", task_id or "default")))
