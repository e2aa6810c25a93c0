# Generated from shared/runtime/search/meaning_command.py by `nox -s vendor`. Do not edit.
"""``hermes <plugin> meaning on|off``, and the doctor's check of it."""

import argparse
import dataclasses
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from ..doctor.checks import Check, failed, note, passed
from ..storage.files import write_atomically
from .index import Index
from .meaning import Choice, Meaning
from .meaning_worker import WEIGHTS, weights_in

DEFAULT_MODEL, _MODEL_MEGABYTES = "Xenova/all-MiniLM-L6-v2", 91
LIBRARIES = {
    "onnxruntime": ">=1.17,<2",
    "tokenizers": ">=0.15,<2",
    "huggingface_hub": ">=0.23,<3",
    "numpy": ">=1.24,<3",
}
_LIBRARIES_SIZE = "about 170 MB on disk"
_DOWNLOADED = "model"


class SetupError(Exception):
    """What went wrong, in words for the user."""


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
        help=f"a folder with tokenizer.json and model.onnx, in place of downloading {DEFAULT_MODEL}",
    )
    return parser


def run(args: argparse.Namespace, meaning: Meaning, open_index: Callable[[], Index] | None = None) -> int:
    """Carry the command out, and return its exit code. A plugin that keeps no index has none to open."""
    try:
        if args.switch == "on":
            return _turn_on(meaning, open_index, args.model_folder, args.yes)
        if args.switch == "off":
            return _turn_off(meaning, open_index)
    except (SetupError, OSError) as error:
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
            yield passed(name, f"{choice.name} loads and answers.")
        except SetupError as error:
            yield failed(name, f"Words answer instead, because {error}", f"{cure} again.")


def _turn_on(
    meaning: Meaning, open_index: Callable[[], Index] | None, named: Path | None, is_agreed: bool
) -> int:
    earlier = meaning.choice
    if named:
        name = folder = str(named.expanduser().resolve())
    else:
        name, folder = (earlier.name, earlier.folder) if earlier else (DEFAULT_MODEL, _DOWNLOADED)
    must_download = not _is_model(meaning.folder / folder)
    if must_download and named:
        raise SetupError(f"{folder} must hold tokenizer.json and one of {', '.join(WEIGHTS)}.")
    if must_download:
        name, folder = DEFAULT_MODEL, _DOWNLOADED
    must_install = not all(
        PathFinder.find_spec(lib, [str(meaning.libraries), *sys.path]) for lib in LIBRARIES
    )

    print("Search by meaning runs a small sentence model on this machine. No text leaves it. This will:")
    if must_install:
        print(f"  - install {', '.join(LIBRARIES)} ({_LIBRARIES_SIZE})")
    if must_download:
        print(f"  - download {name} from the Hugging Face hub ({_MODEL_MEGABYTES} MB)")
    if open_index:
        print("  - build the index, at about 70 short texts a second")
    print(f"  - keep {name} loaded while Hermes runs, which takes about 200 MB of memory")
    print(f"Its files go into {meaning.folder}, and `meaning off` removes them.", flush=True)
    if not (is_agreed or _agrees()):
        print("Nothing was changed. Answer y, or add --yes, to go ahead.")
        return 1

    meaning.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if must_install:
        _install(meaning.libraries)
    if must_download:
        print(f"Downloading {name} …", flush=True)
        command = meaning.command("download", name, str(meaning.folder / folder))
        _complete(command, "the model was not downloaded", meaning.environment())
    choice = Choice(name, folder, _digest(meaning.folder / folder))
    _try_out(meaning, choice)
    write_atomically(meaning.choice_file, json.dumps(dataclasses.asdict(choice)).encode())
    if open_index:
        _build(open_index())
    print("Search by meaning is on. A running Hermes needs no restart.")
    return 0


def _turn_off(meaning: Meaning, open_index: Callable[[], Index] | None) -> int:
    if not meaning.folder.exists():
        print("Search by meaning is off already.")
        return 0
    meaning.choice_file.unlink(missing_ok=True)
    meaning.close()
    if open_index:
        index = open_index()
        index.embed()
        index.scrub()
    shutil.rmtree(meaning.folder)
    print("Search by meaning is off. All that it installed, downloaded and computed has been removed.")
    return 0


def _agrees() -> bool:
    try:
        return input("Go ahead? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False


def _is_model(folder: Path) -> bool:
    return bool(weights_in(folder)) and (folder / "tokenizer.json").is_file()


def _digest(folder: Path) -> str:
    with (weights_in(folder) or folder / WEIGHTS[0]).open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()


def _install(target: Path) -> None:
    """Into a folder of their own, because Hermes manages its environment and may replace it."""
    print("Installing the libraries …", flush=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if uv := shutil.which("uv"):
            installer = [uv, "pip", "install", "--python", sys.executable]
        else:
            _complete([sys.executable, "-m", "venv", f"{scratch}/pip"], "neither uv nor pip is available")
            python = f"{scratch}/pip/{'Scripts' if sys.platform == 'win32' else 'bin'}/python"
            installer = [python, "-m", "pip", "install", "--disable-pip-version-check"]
        wanted = [name + versions for name, versions in LIBRARIES.items()]
        draft = Path(scratch, "libraries")
        command = [*installer, "--only-binary", ":all:", "--target", str(draft), *wanted]
        _complete(command, "the libraries were not installed")
        for outdated in target.parent.glob("libraries-*"):
            shutil.rmtree(outdated)
        draft.replace(target)


def _complete(command: list[str], failure: str, environment: dict[str, str] | None = None) -> None:
    if subprocess.run(command, env=environment, stdin=subprocess.DEVNULL).returncode:
        raise SetupError(f"{failure}. The reason is printed above.")


def _try_out(meaning: Meaning, choice: Choice) -> None:
    folder = meaning.folder / choice.folder
    if not _is_model(folder):
        raise SetupError(f"the model is no longer in {folder}.")
    command = meaning.command("serve", str(folder))
    trial = subprocess.run(command, env=meaning.environment(), input=b"", capture_output=True)
    if trial.returncode:
        reason = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise SetupError(f"{choice.name} cannot be loaded ({reason or f'exit code {trial.returncode}'}).")


def _build(index: Index) -> None:
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as progress:
        task = progress.add_task("Building the index", total=index.unembedded())
        index.embed(lambda done, total: progress.update(task, completed=done, total=total))
    if lacking := index.unembedded():
        print(f"{lacking:,} items are not indexed by meaning yet. Words find them meanwhile.")
