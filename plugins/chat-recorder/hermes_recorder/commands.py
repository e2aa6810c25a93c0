"""``/chats``: the vault from a phone, without the model."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._shared.hermes.caller import Caller, caller_of, current_caller
from ._shared.hermes.failures import describe
from ._shared.hermes.replies import inert
from ._shared.settings.parsers import SettingsError
from .text.plurals import counted

if TYPE_CHECKING:
    from .settings import Archive

_HELP = """\
/chats WORDS searches your chats.
/chats people lists who is in them.
/chats link NAME, NAME makes them one person, and /chats unlink ACCOUNT undoes that.
/chats as the caption of an exported chat, or in reply to one, imports it.
/forget WORDS removes words for good."""
_HITS, _LISTED = 5, 10
# Hermes puts a small text file's content before its caption, and a note on a file that is answered after it.
_CAPTION = re.compile(r"\A\[Content of .*\n(/chats(?:@\w+)?(?: [^\n]*)?)\s*\Z", re.DOTALL)
_ANSWERED_FILE = re.compile(r"\s*\[Replied-to .*", re.DOTALL)
_IMPORT_OPTIONS = re.compile(r"(?i)(?:import\b)?\s*((?:--|[—–]).*)?", re.DOTALL)


@dataclass(frozen=True)
class _Sent:
    """What came with the command, which Hermes does not pass on to it."""

    files: list[str]
    message_ids: list[str]


class ChatsCommand:
    def __init__(self, open_archive: Callable[[], "Archive"]) -> None:
        self._open_archive = open_archive
        self._sent: dict[tuple[str, str], _Sent] = {}

    def run(self, typed: str) -> str:
        from .people.linking import Unclear
        from .search.filters import SearchError

        caller = current_caller()
        sent = self._sent.pop((caller.identity, caller.chat_id), _Sent([], []))
        try:
            archive = self._open_archive()
            typed = _ANSWERED_FILE.sub("", typed).strip()
            return inert(archive.refusal(caller) or _answer(typed, archive, sent, caller))
        except (SearchError, SettingsError, Unclear) as error:
            return inert(str(error))
        except Exception as error:  # Hermes would call the command unknown.
            return f"That failed: {describe(error)}"

    def notice(self, event: Any, **_: Any) -> None:
        if event.media_urls and (caption := _CAPTION.match(event.text or "")):
            event.text = caption[1]
        if event.get_command() == "chats":
            caller, ids = caller_of(event.source), (event.message_id, event.reply_to_message_id)
            self._sent[caller.identity, caller.chat_id] = _Sent(
                list(event.media_urls), [str(each) for each in ids if each]
            )


def _answer(typed: str, archive: "Archive", sent: _Sent, caller: Caller) -> str:
    from .people import linking
    from .search import answers, showing
    from .search.filters import Filters, asked

    catalog, view = archive.catalog, archive.view
    if (options := _IMPORT_OPTIONS.fullmatch(typed)) and (
        done := _import(archive, sent, caller, options[1] or "")
    ):
        return done
    verb, _, rest = typed.partition(" ")
    if typed.lower() in ("help", "import"):
        return _HELP
    if typed.lower() in ("", "status", "people"):
        overview = answers.overview(catalog, Filters(), view, _LISTED)
        if typed.lower() == "people":
            return showing.as_overview(overview | {"chats": []})
        return "\n\n".join(
            [
                _status(archive, overview["total"]),
                showing.as_overview({"chats": overview["chats"], "note": _HELP}),
            ]
        )
    if verb.lower() == "link" and len(names := re.split(r"\s*[,=]\s*|\s+(?=\w+:\S)", rest.strip())) > 1:
        return linking.link(catalog.data, catalog.directory(view).people, names)
    if verb.lower() == "unlink" and rest:
        return linking.unlink(catalog.data, catalog.directory(view).people, rest.strip())
    query, sort = asked(rest if verb.lower() == "search" and rest else typed, "")
    asking = f"{caller.platform}:{caller.chat_id}", "".join(sent.message_ids[:1])
    results = catalog.search(query, Filters(), _HITS, replace(view, asking=asking), sort)
    hits = (showing.as_message(message, query) for message in results.found)
    return "\n\n".join([*hits, *results.notes])


def _status(archive: "Archive", total: int) -> str:
    from .doctor import recording_now

    return "\n".join([f"The vault holds {counted(total, 'message')}.", *recording_now(archive.settings)])


def _import(archive: "Archive", sent: _Sent, caller: Caller, options: str) -> str:
    """Empty if no file came with the command. Another process does the work, so that no turn waits for it."""
    from tempfile import TemporaryDirectory

    from .host import start_command
    from .messages import Chat
    from .vault import entries

    vault, chat = archive.settings.open_vault(), Chat(caller.platform, caller.chat_id)
    carriers = [
        (each, found)
        for each in sent.message_ids
        if (found := vault.find(chat, each)) and "file_name" in found.fields
    ]
    files = [(Path(file), re.sub(r"^[a-z]+_[0-9a-f]{12}_", "", Path(file).name)) for file in sent.files]
    for _, section in carriers[:1]:
        entry = entries.entry_of(section, "")
        copies = [note.parent / entry.file for note in vault.notes_of(chat)[:1] if entry.file]
        files = [(path, entry.file_name) for path in (*(path for path, _ in files[:1]), *copies)][:1] + files[
            1:
        ]
    if not files:
        return (
            "That file could not be downloaded. It may be larger than a bot is allowed to fetch."
            if carriers
            else ""
        )
    try:
        flags = shlex.split(re.sub(r"(?<!\S)[—–]", "--", options).translate(str.maketrans("“”", '""')))
    except ValueError:
        return "A quotation mark is not closed."
    with TemporaryDirectory(dir=archive.catalog.data) as folder:
        # An export's name is often all that says whose chat it is.
        copy = shutil.copyfile(files[0][0], Path(folder, Path(files[0][1]).name))
        process = start_command("chat-recorder", "import", str(copy), *flags, output=subprocess.PIPE)
        said = process.communicate()[0].decode(errors="replace").replace(f"{folder}/", "").strip()
    if not (process.returncode or "--dry-run" in flags):  # No forgetting could reach into the attached copy.
        archive.keeper().drop(chat, {*sent.message_ids[:1], *(each for each, _ in carriers[:1])})
    return said + "\n\nThat was the first file. Send the others one at a time." * (len(files) > 1)
