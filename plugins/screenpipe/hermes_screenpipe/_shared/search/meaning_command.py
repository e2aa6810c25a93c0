# Generated from shared/runtime/search/meaning_command.py by `nox -s vendor`. Do not edit.
"""``hermes <plugin> meaning on|off``, and the doctor's check of it."""

import argparse
import hashlib
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from ..doctor.checks import Check, failed, note, passed
from ..extras.installing import SetupError, agrees, complete
from ..storage.files import locked, write_atomically
from . import meaning_model, meaning_worker
from .index import Index
from .meaning import LIBRARIES, Choice, Meaning
from .meaning_worker import WEIGHTS, weights_in

_DOWNLOADED = ".cache/model"
"""`hermes backup` passes over a folder called .cache."""
_PLUGINS = ("chat_recorder", "screenpipe", "bilinc")
_ENGLISH_ONLY = "Xenova/all-MiniLM-L6-v2"
"""The default of release 1.1."""


def add_parser(subparsers: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = subparsers.add_parser(
        "meaning", help="turn search by meaning on or off, or say which it is"
    )
    parser.add_argument("switch", nargs="?", type=str.lower, choices=("on", "off"))
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    # Hermes has a --model of its own, whose value must not be taken for this one's.
    parser.add_argument(
        "--model",
        dest="model_folder",
        metavar="FOLDER",
        type=Path,
        help="a folder with tokenizer.json and model.onnx, in place of the default model",
    )
    return parser


def run(args: argparse.Namespace, meaning: Meaning, open_index: Callable[[], Index] | None = None) -> int:
    """Carry the command out, and return its exit code. A plugin that keeps no index has none to open."""
    try:
        if args.switch == "on":
            return _turn_on(meaning, open_index, args.model_folder, args.yes)
        if args.switch == "off":
            return _turn_off(meaning, open_index)
    except OSError as error:
        print(f"Search by meaning could not be turned {args.switch}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. The same command carries on from here.", file=sys.stderr)
        return 130
    choice = meaning.choice
    print(f"Search by meaning is on, with {choice.name}." if choice else "Search by meaning is off.")
    return 0


def checks(meaning: Meaning, command: str) -> Iterator[Check]:
    """``command`` is the plugin's own, such as "hermes bilinc"."""
    name, choice, cure = "Search by meaning", meaning.choice, f"Run `{command} meaning on`"
    if choice is None and meaning.choice_file.exists():
        yield failed(name, f"{meaning.choice_file} cannot be read, so words answer.", f"{cure} again.")
    elif choice is None:
        yield note(name, "It is off, so only shared words are found.", f"{cure} to find paraphrases too.")
    else:
        try:
            _try_out(meaning, choice)
            if choice.name == _ENGLISH_ONLY:
                yield note(name, f"{choice.name} answers, in English only.", f"{cure} for 50 languages.")
            else:
                yield passed(name, f"{choice.name} loads and answers.")
        except SetupError as error:
            yield failed(name, f"Words answer instead, because {error}", f"{cure} again.")


def _turn_on(
    meaning: Meaning, open_index: Callable[[], Index] | None, named: Path | None, is_agreed: bool
) -> int:
    if named and not _is_model(named := named.expanduser().resolve()):
        raise SetupError(f"{named} must hold tokenizer.json and one of {', '.join(WEIGHTS)}.")
    earlier = meaning.choice
    if not named and earlier and earlier.name == earlier.folder and _is_model(Path(earlier.folder)):
        named = Path(earlier.folder)
    name, folder = (str(named), str(named)) if named else (meaning_model.NAME, _DOWNLOADED)
    must_download, must_install = not _is_model(meaning.folder / folder), not meaning.extra.is_available()

    print("Search by meaning runs a small sentence model on this machine. No text leaves it. This will:")
    if must_install:
        print(f"  - install {', '.join(LIBRARIES)} (about 250 MB on disk)")
    if must_download:
        print(
            f"  - download {name} from the Hugging Face hub ({meaning_model.MEGABYTES} MB; 120 MB are kept)"
        )
    if earlier and earlier.name != name:
        print(f"  - use that model in place of {earlier.name}")
    print("  - turn it on for chat-recorder, screenpipe and bilinc, in every profile")
    print("  - build each index, at about 70 short texts a second")
    print("  - take about 250 MB of memory while the model is in use")
    print(f"Its files go into {meaning.folder}, and `meaning off` removes them.", flush=True)
    if not (is_agreed or agrees()):
        print("Nothing was changed. Answer y, or add --yes, to go ahead.")
        return 1

    meaning.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(meaning.folder / "setup.lock", 0):
        if must_install:
            print("Installing the libraries …", flush=True)
            meaning.extra.install()
        if must_download:
            print("Downloading the model …", flush=True)
            command = [sys.executable, "-P", meaning_model.__file__, str(meaning.folder / folder)]
            complete(command, "the model was not downloaded", meaning.environment())
        choice = Choice(name=name, folder=folder, digest=_digest(meaning.folder / folder))
        _try_out(meaning, choice)
        write_atomically(meaning.choice_file, choice.model_dump_json().encode())
    for own in _own_folders(meaning):
        if not (named and named.is_relative_to(own)):
            shutil.rmtree(own)
    if open_index:
        _build(open_index())
    print("Search by meaning is on. A running Hermes needs no restart.")
    return 0


def _turn_off(meaning: Meaning, open_index: Callable[[], Index] | None) -> int:
    if not (folders := [folder for folder in (meaning.folder, *_own_folders(meaning)) if folder.exists()]):
        print("Search by meaning is off already.")
        return 0
    for folder in folders:
        for file in (folder / "choice.json", *folder.glob(".cache/*.address")):
            file.unlink(missing_ok=True)
    meaning.close()
    if open_index:
        index = open_index()
        index.embed()
        index.scrub()
    _remove(folders)
    print("Search by meaning is off in all plugins and profiles. Its model and libraries have been removed.")
    return 0


# Windows keeps a file that is in use, and the model's process takes a second to end.
@retry(
    retry=retry_if_exception_type(PermissionError), stop=stop_after_delay(5), wait=wait_fixed(1), reraise=True
)
def _remove(folders: list[Path]) -> None:
    for folder in filter(Path.exists, folders):
        shutil.rmtree(folder)


def _own_folders(meaning: Meaning) -> set[Path]:
    """Those of release 1.1, in every profile."""
    root = meaning.folder.parents[2]
    homes = (root, *root.glob("profiles/*"))
    own = {home / "plugin-data" / plugin / "meaning" for home in homes for plugin in _PLUGINS}
    return set(filter(Path.is_dir, {meaning.own_folder, *own}))


def _is_model(folder: Path) -> bool:
    tokenizers = ("tokenizer.json", "sentencepiece.bpe.model")
    return bool(weights_in(folder)) and any((folder / name).is_file() for name in tokenizers)


def _digest(folder: Path) -> str:
    with (weights_in(folder) or folder / WEIGHTS[0]).open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()


def _try_out(meaning: Meaning, choice: Choice) -> None:
    folder = meaning.folder / choice.folder
    if not _is_model(folder):
        raise SetupError(f"the model is no longer in {folder}.")
    command = [sys.executable, "-P", meaning_worker.__file__, str(folder)]
    complete(command, f"{choice.name} cannot be loaded", meaning.environment())


def _build(index: Index) -> None:
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as progress:
        task = progress.add_task("Building the index", total=index.unembedded())
        index.embed(lambda done, total: progress.update(task, completed=done, total=total))
    if lacking := index.unembedded():
        print(f"{lacking:,} items are not indexed by meaning yet. Words find them meanwhile.")
