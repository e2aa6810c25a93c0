"""What the tests and the benchmark of the whole suite share."""

import json
import shutil
import sys
from pathlib import Path

from shared.testing.files import contents
from shared.testing.scenes import bilinc, scene_of
from shared.tooling.manifests import discover

PLUGINS = discover()
# Psychopomp's own tests know how to move a stored watch through its days.
sys.path += [*(str(plugin.path) for plugin in PLUGINS.values()), str(PLUGINS["psychopomp"].path / "tests")]


def add_all(stage):
    for folder in PLUGINS:
        stage.home.add_plugin(folder)
        scene_of(folder).prepare(stage)
    bilinc.use_stand_in(stage)


def set_owners(home, *owners):
    """Once, for all five."""
    home.set("plugins.owners", list(owners))


def start_afresh(stage):
    stage.telegram.ask("/new")
    stage.telegram.ask("/approve")


def pass_days(home, days):
    from world import pass_days

    pass_days(home.data_dir("psychopomp"), days)


def pass_grace(home):
    from world import pass_grace

    pass_grace(home.data_dir("psychopomp"))


def add_probe(home):
    shutil.copytree(Path(__file__).with_name("probe"), home.path / "plugins/a-probe")
    home.set("plugins.enabled", [*home.config["plugins"].get("enabled", []), "a-probe"])


def probe(stage):
    stage.telegram.ask("/probe", expect="Probed")
    return json.loads((stage.home.path / "probe.json").read_text())


def text_under(folder):
    """Every file's name and bytes, as text to search."""
    files = contents(sorted(folder.rglob("*")))
    return "\n".join(f"{path.name}\n{content.decode(errors='replace')}" for path, content in files.items())


def vault_text(home):
    return text_under(home.data_dir("chat_recorder"))
