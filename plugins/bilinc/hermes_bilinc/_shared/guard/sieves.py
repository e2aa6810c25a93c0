# Generated from shared/runtime/guard/sieves.py by `nox -s vendor`. Do not edit.
"""Tools that run for anyone, and whose results then hold only what the caller's chat may read."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ..hermes.host import stored_sessions
from . import belongings
from .paths import files_in, locate, named_in
from .rights import Rights

Json = dict[str, Any]
Run = Callable[[Json], Any]
_MOST_MATCHES = 1000
_MOST_ROOTS = 200
_CLOCK_TICK = 0.05


def search(rights: Rights, args: Json, run: Run, task_id: str) -> Any:
    """One search from above a closed folder. Its counts and pages say nothing of what lies in there."""
    from tools.file_operations_common import normalize_search_pagination

    asked = [locate(name, task_id) for name in dict.fromkeys(named_in(args, "search_files"))]
    if not any(map(rights.places.bars, asked)):
        return run(args)
    found = json.loads(run({**args, "offset": 0, "limit": _MOST_MATCHES}))
    if "error" in found:
        return json.dumps({"error": found["error"]})
    if found.get("truncated") or found["total_count"] >= _MOST_MATCHES:
        return _search_around(
            args, [str(root) for path in asked for root in rights.places.around(path)], task_id
        )
    hits = list(_hits(found))
    files = {name: locate(name, task_id) for name in {hit["path"] for hit in hits}}
    is_open = {name: file.exists() and not rights.places.bars(file) for name, file in files.items()}
    hits = [hit for hit in hits if is_open[hit["path"]]]
    offset, limit = normalize_search_pagination(args.get("offset"), args.get("limit"))
    page = {"total_count": len(hits), "matches": hits[offset : offset + limit]}
    return json.dumps(page | ({"truncated": True} if len(hits) > offset + limit else {}), ensure_ascii=False)


def _hits(found: Json) -> Iterator[Json]:
    yield from found.get("matches", ())
    yield from ({"path": path} for path in found.get("files", ()))
    yield from ({"path": path, "count": count} for path, count in found.get("counts", {}).items() if count)
    path = ""
    for row in found.get("matches_text", "").split("\n"):
        if line := re.fullmatch(r"(?s)  (\d+): ?(.*)", row):
            yield {"path": path, "line": int(line[1]), "content": line[2]}
        else:
            path = row


def _search_around(args: Json, roots: list[str], task_id: str) -> Any:
    """Closed files may have crowded the others out, so each open folder is searched by itself."""
    from tools.registry import registry

    if not 0 < len(roots) <= _MOST_ROOTS or any("," in root for root in roots):
        return json.dumps({"error": "That finds too much. Search a narrower folder."})
    return registry.dispatch("search_files", {**args, "path": ",".join(roots)}, task_id=task_id)


def conversations(rights: Rights, args: Json, run: Run, task_id: str) -> Any:
    """Where others read along, Hermes's history gives only this chat's own."""
    if not rights.is_overheard:
        return run(args)
    found, here = json.loads(run(args)), (rights.caller.platform, rights.caller.chat_id)
    readers = {(chat.platform, chat.chat_id) for chat in rights.caller.delivers_to or ()} or {here}
    with stored_sessions() as sessions:

        def is_here(entry: Json) -> bool:
            session = sessions.get_session(entry["session_id"]) or {}
            return {(session.get("source"), str(session.get("chat_id")))} == readers

        if "results" in found:
            results = list(filter(is_here, found["results"]))
            note = "Other people can read this chat, so only its own conversations are shown."
            found = {"success": True, "results": results, "count": len(results), "note": note}
        elif "session_id" in found and not is_here(found):
            found = {"error": "That conversation is another chat's. Ask me in a private one."}
    return json.dumps(found, ensure_ascii=False)


def jobs(rights: Rights, args: Json, run: Run, task_id: str) -> Any:
    if not rights.is_guest:
        return run(args)
    if "jobs" in (found := json.loads(run(args))):
        own = [job for job in found["jobs"] if rights.owns_job(job["job_id"])]
        found |= {"jobs": own, "count": len(own)}
    return json.dumps(found, ensure_ascii=False)


def made_files(rights: Rights, args: Json, run: Run, task_id: str) -> Any:
    """A picture or a voice note that a tool makes for a guest lies in Hermes's cache, and is theirs."""
    began, result = time.time() - _CLOCK_TICK, run(args)
    with suppress(OSError):
        named = (locate(name) for name in files_in(str(result)) if "cache" in name)
        made = [file for file in named if file.stat().st_mtime >= began and file.name not in str(args)]
        if made and rights.is_guest:
            belongings.note(made, rights.caller)
    return result


SIEVES = {"search_files": search, "session_search": conversations, "cronjob_manage": jobs, "cronjob": jobs}
