"""The real sentence model and its libraries, fetched once into ``.nox``, for tests of search by meaning.

Both downloads run in processes of their own, which the loopback guard does not watch.
"""

import os
import subprocess
from pathlib import Path

from shared.runtime.search import meaning_model
from shared.runtime.search.meaning import LIBRARIES, Choice, Meaning
from shared.tooling.environments import WORK, built_once, tool, uv

from .home import Home


def model_folder() -> Path:
    folder = WORK / "models" / meaning_model.NAME.rpartition("/")[2]
    prepare = [str(tool()), "-P", meaning_model.__file__, str(folder)]
    recipe = Path(meaning_model.__file__).read_text(encoding="utf-8")
    return built_once(folder, recipe, lambda: subprocess.run(prepare, check=True))


def equip(home: Home) -> None:
    """Let this home's Hermes see the libraries, as if the extra ``meaning`` were installed.

    Call it before the gateway starts. ``meaning on --yes --model FOLDER`` then needs no network.
    """
    folder = WORK / "models" / f"extra-{home.host.venv.parent.name}"
    # The hub's client comes without its dependencies, which would hide the versions that Hermes ships.
    wanted = ["--no-deps", *LIBRARIES.values()]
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
    choice = Choice(name=meaning_model.NAME, folder=str(model_folder()), digest=meaning_model.REVISION)
    meaning.choice_file.write_text(choice.model_dump_json(), encoding="utf-8")
    return meaning
