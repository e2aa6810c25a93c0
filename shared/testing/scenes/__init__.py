"""One short scene for each plugin, in a module named after its folder.

The demo shows the scenes. The tests play them to see that an installed plugin does its job. A scene that
leaves something to open also has ``artefacts(stage) -> dict[str, Path]``, and one with more to show has
``encore(stage) -> str``, which is played once, after ``play``.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Protocol, cast

from ..stage import Stage


class Scene(Protocol):
    def prepare(self, stage: Stage) -> None:
        """Before the gateway starts: open the plugin's stand-ins and write its settings."""

    def play(self, stage: Stage) -> str:
        """Talk to the running gateway as the owner, assert that the plugin worked, and say what happened."""


def scene_of(folder: str) -> Scene:
    return cast(Scene, import_module(f"{__name__}.{folder.replace('-', '_')}"))


def acts_of(folder: str) -> list[Callable[[Stage], str]]:
    scene = scene_of(folder)
    return [scene.play, *filter(None, [getattr(scene, "encore", None)])]
