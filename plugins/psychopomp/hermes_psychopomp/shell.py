"""`hermes psychopomp`: the shared verbs, and those that need a file, an editor or a passphrase."""

import getpass
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from . import backup, original, printing
from ._shared.caller import current_caller
from ._shared.confidential import CONFIDENTIAL_WINDOW
from ._shared.files import write_atomically
from .commands import HELP, Request, answer, owner_service
from .refusal import LONGEST_TEXT, Refusal
from .service import Service

_HELP = """

In a shell, the verbs follow `hermes psychopomp`, and these differ:
seal --to NAME [--channel CHANNEL] [--subject TEXT] [--no-fallback]: from stdin or your editor
write TITLE, edit ID: from stdin or your editor
book [FILE]: save the Book
export FILE: a full backup, with the letters' key under a passphrase
import [FILE]: a backup, or the original plugin's data"""
_MEMORY_FOLDER = Path("/dev/shm")


def shell_command(args: Namespace) -> int:
    verb, rest = "".join(args.words[:1]).lower(), " ".join(args.words[1:])
    request = Request(current_caller(), "a command at the terminal")
    try:
        if verb != "seal" and (args.to or args.channel or args.subject or args.no_fallback):
            raise Refusal("--to, --channel, --subject and --no-fallback belong to `seal`.")
        if verb == "seal":
            print(_seal(owner_service(request), args, rest))
        elif verb in _VERBS:
            print(_VERBS[verb](owner_service(request), rest))
        elif verb == "help":
            print(HELP + _HELP)
        else:
            reply = answer(" ".join(args.words), request)
            text = reply.whole.replace("Send: /psychopomp confirm", "Run: hermes psychopomp confirm")
            print(text, file=sys.stderr if reply.is_refusal and verb != "doctor" else sys.stdout)
            return int(reply.is_refusal)
    except (Refusal, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _seal(service: Service, args: Namespace, rest: str) -> str:
    if not args.to or rest:
        raise Refusal(
            "Say it like this: hermes psychopomp seal --to NAME (put a name with spaces in quotes)."
        )
    address = {"channel": args.channel, "subject": args.subject, "fallback": not args.no_fallback}
    service.envelope_for(args.to, **address)
    return _with_words(lambda words: printing.sealed(service.seal(args.to, words, **address), words))


def _write(service: Service, title: str) -> str:
    return _with_words(lambda words: f"Page {service.write_page(title, words).id} is in your Book.")


def _edit(service: Service, words: str) -> str:
    page_id, _, title = words.partition(" ")
    page = service.page(page_id)
    return _with_words(
        lambda text: (
            f"Page {service.edit_page(page.id, title=title or None, text=text).id} has been rewritten."
        ),
        page.text,
    )


def _decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("That is not UTF-8 text. Save it as UTF-8, and try again.") from None


def _with_words(use: Callable[[str], str], text: str = "") -> str:
    """Take the words from stdin or an editor. What was typed is deleted only once it has been used."""
    if not sys.stdin.isatty():
        if len(content := sys.stdin.buffer.read(4 * LONGEST_TEXT + 1)) > 4 * LONGEST_TEXT:
            raise Refusal(f"That is too long: the limit is {LONGEST_TEXT:,} characters.")
        return use(_decoded(content))
    folder = tempfile.mkdtemp(dir=_MEMORY_FOLDER if os.access(_MEMORY_FOLDER, os.W_OK) else None)
    file = Path(folder, f"{CONFIDENTIAL_WINDOW}.txt")
    file.write_text(text, encoding="utf-8")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    print(f"{CONFIDENTIAL_WINDOW}. Write, save and close the editor.", flush=True)
    try:
        if subprocess.run([*shlex.split(editor, posix=os.name != "nt"), str(file)]).returncode:
            raise Refusal("The editor ended with an error, so nothing was kept.")
        done = use(_decoded(file.read_bytes()))
    except (Refusal, OSError) as error:
        if file.exists() and file.read_bytes().strip():
            raise Refusal(f"{error}\nYour words are still in {file}") from None
        shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)
    return done


def _target(path: str, name: str) -> Path:
    target = Path(path).expanduser().absolute()
    return target / name if target.is_dir() else target


def _book(service: Service, path: str) -> str:
    file = service.book()
    target = _target(path, file.name)
    if target.exists() and target.suffix.lower() != ".html":
        raise Refusal(f"{target} exists and is not a Book. Choose another name.")
    write_atomically(target, file.html.encode())
    return f"Your Book is in {target}"


def _passphrase(*, is_new: bool = False) -> str:
    if not sys.stdin.isatty():
        return _decoded(sys.stdin.buffer.readline(4096))
    passphrase = getpass.getpass("Passphrase for the key to your letters: ")
    if is_new and getpass.getpass("Once more: ") != passphrase:
        raise Refusal("The two differ, so nothing was written.")
    return passphrase


def _export(service: Service, path: str) -> str:
    target = _target(path, f"psychopomp-{service.profile.day_of(service.profile.clock())}.json")
    if target.exists():
        raise Refusal(f"{target} exists. Choose another name, so that no earlier backup is lost.")
    content, notes = backup.export(service.profile, lambda: _passphrase(is_new=True))
    write_atomically(target, content)
    return "\n".join([f"Your backup is in {target}", *notes])


def _import(service: Service, path: str) -> str:
    source = _target(path or str(service.profile.folder), original.FILE)
    if not source.is_file():
        raise Refusal(f"There is no {source}. Name a backup, or the original plugin's {original.FILE}.")
    return "\n".join(backup.import_file(service, source, _passphrase))


_VERBS = {"write": _write, "edit": _edit, "book": _book, "export": _export, "import": _import}
