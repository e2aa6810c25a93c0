"""Taking words and file names from someone at a terminal."""

import mimetypes
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from .._shared.extras.installing import agrees
from .._shared.privacy.markers import CONFIDENTIAL_WINDOW
from ..actions.service import Service
from ..model.attachments import NeedsDecoder, Upload, accept_file, check_count
from ..model.refusal import LONGEST_TEXT, Refusal

_MEMORY_FOLDER = Path("/dev/shm")


def decoded(content: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if b"\0" not in content:  # UTF-16 without a byte order mark would pass as UTF-8.
            return content.decode("utf-8-sig")
    raise Refusal("That is not UTF-8 text. Save it as UTF-8, and try again.")


def with_words(use: Callable[[str], str], text: str = "") -> str:
    """Take the words from stdin or an editor. What was typed is deleted only once it has been used."""
    if not sys.stdin.isatty():
        if len(content := sys.stdin.buffer.read(4 * LONGEST_TEXT + 1)) > 4 * LONGEST_TEXT:
            raise Refusal(f"That is too long: the limit is {LONGEST_TEXT:,} characters.")
        return use(decoded(content))
    folder = tempfile.mkdtemp(dir=_MEMORY_FOLDER if os.access(_MEMORY_FOLDER, os.W_OK) else None)
    file = Path(folder, f"{CONFIDENTIAL_WINDOW}.txt")
    file.write_text(text, encoding="utf-8")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    print(f"{CONFIDENTIAL_WINDOW}. Write, save and close the editor.", flush=True)
    try:
        if subprocess.run([*shlex.split(editor, posix=os.name != "nt"), str(file)]).returncode:
            raise Refusal("The editor ended with an error, so nothing was kept.")
        done = use(decoded(file.read_bytes()))
    except (Refusal, OSError) as error:
        if file.exists() and file.read_bytes().strip():
            raise Refusal(f"{error}\nYour words are still in {file}") from None
        shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)
    return done


def uploads_from(service: Service, paths: Sequence[str]) -> list[Upload]:
    check_count(len(paths))
    uploads = []
    for path in (Path(path).expanduser() for path in paths):
        if not path.is_file():
            raise Refusal(f"There is no file {path}.")
        try:
            uploads.append(accept_file(path, mimetypes.guess_type(path)[0] or ""))
        except NeedsDecoder:
            print(f"{path.name} is a HEIC. To read it I must install pillow-heif, a download of about 15 MB.")
            if service.has_decoder or not (sys.stdin.isatty() and agrees()):
                raise Refusal("Nothing was kept. To install it, run `hermes psychopomp heic`.") from None
            service.install_decoder()
            return uploads_from(service, paths)
        except Refusal as refusal:
            raise Refusal(f"{path.name}: {refusal}") from None
    return uploads


def target_of(path: str, name: str) -> Path:
    target = Path(path).expanduser().absolute()
    return target / name if target.is_dir() else target
