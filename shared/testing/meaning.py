"""The real sentence model and its libraries, fetched once into ``.nox``, for tests of search by meaning.

Both downloads run in processes of their own, which the loopback guard does not watch.
"""

import json
import os
import subprocess
from pathlib import Path

from shared.runtime.search import meaning_worker
from shared.runtime.search.meaning import Meaning
from shared.runtime.search.meaning_command import DEFAULT_MODEL, LIBRARIES
from shared.tooling.environments import WORK, built_once, tool, uv

from .home import Home


def model_folder() -> Path:
    folder = WORK / "models" / DEFAULT_MODEL.rpartition("/")[2]
    download = [str(tool()), "-P", meaning_worker.__file__, "download", DEFAULT_MODEL, str(folder)]
    return built_once(folder, DEFAULT_MODEL, lambda: subprocess.run(download, check=True))


def equip(home: Home) -> None:
    """Let this home's Hermes see the libraries, as if the extra ``meaning`` were installed.

    Call it before the gateway starts. ``meaning on --yes --model FOLDER`` then needs no network.
    """
    folder = WORK / "models" / f"libraries-{home.host.venv.parent.name}"
    # The hub's client comes without its dependencies, which would hide the versions that Hermes ships.
    wanted = ["--no-deps", *(name + versions for name, versions in LIBRARIES.items())]
    install = [
        "pip",
        "install",
        "--compile-bytecode",
        "--python",
        str(home.host.python),
        "--target",
        str(folder),
    ]
    built_once(folder, " ".join(wanted), lambda: uv(*install, *wanted))
    home.env["PYTHONPATH"] += os.pathsep + str(folder)


def switched_on(data_dir: Path) -> Meaning:
    """Meaning for a test that starts no Hermes."""
    meaning = Meaning(data_dir)
    meaning.folder.mkdir(parents=True, exist_ok=True)
    choice = {"name": DEFAULT_MODEL, "folder": str(model_folder()), "digest": DEFAULT_MODEL}
    meaning.choice_file.write_text(json.dumps(choice), encoding="utf-8")
    return meaning
