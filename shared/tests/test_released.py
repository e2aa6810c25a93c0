"""A program written against the first release keeps working."""

from pathlib import Path

import pytest

from shared.tooling import surface
from shared.tooling.manifests import discover

LISTS = Path(__file__).with_name("released")


@pytest.mark.parametrize("folder", discover())
def test_every_released_name_works_at_its_path(module_stage, folder):
    plugin = discover()[folder]
    script = Path(surface.__file__).read_text(encoding="utf-8")
    listed = str(LISTS / f"{folder}.txt")
    assert (
        module_stage.home.python(script, plugin.package.name, listed, env={"PYTHONPATH": str(plugin.path)})
        == ""
    )


@pytest.mark.parametrize(
    ("before", "is_kept"),
    [
        ("json:dumps obj :indent=", True),
        ("json:dumps value", False),
        ("json:dumps obj=", False),
        ("json:dumps obj indent=", False),
        ("json:dumps obj :colour=", False),
        ("json:dumps obj *more", False),
        ("json:dumps", False),
        ("json:vanished", False),
        ("json.vanished", False),
    ],
)
def test_a_change_that_breaks_a_call_is_found(before, is_kept):
    assert (list(surface.broken([before])) == []) == is_kept
