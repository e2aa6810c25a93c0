"""Optional libraries, installed by the real installer from a folder of wheels."""

import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from shared.runtime.extras.installing import Extra, SetupError, shared_folder
from shared.tooling.environments import tool


def test_every_plugin_and_profile_has_the_same_folder():
    homes = (Path("/h/plugin-data/bilinc"), Path("/h/profiles/work/plugin-data/screenpipe"))
    assert {shared_folder(home, "x") for home in homes} == {Path("/h/plugin-data/extras/x")}


def test_an_extra_is_installed_whole_or_not_at_all(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "tiny_extra-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny_extra.py", "print('here')")
        wheel.writestr(
            "tiny_extra-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny-extra\nVersion: 1"
        )
        wheel.writestr("tiny_extra-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("tiny_extra-1.dist-info/RECORD", "")
    for name, value in {"PATH": tool().parent, "UV_OFFLINE": 1, "UV_FIND_LINKS": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    extra = Extra(tmp_path / "extra", {"tiny_extra": "tiny-extra"})
    assert not extra.is_available()
    extra.install()
    with pytest.raises(SetupError, match="were not installed"):
        Extra(extra.folder, {"tiny_extra": "tiny-extra>1"}).install()
    assert extra.is_available()
    run = [sys.executable, "-c", "import tiny_extra"]
    assert subprocess.check_output(run, env=extra.environment(), text=True) == "here\n"


def test_an_extra_that_was_looked_for_in_vain_is_found_once_it_is_there(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    extra = Extra(tmp_path, {"late_arrival": "late-arrival"})
    assert not extra.is_available()
    extra.path.mkdir(parents=True)
    (extra.path / "late_arrival.py").touch()
    extra.activate()
    assert find_spec("late_arrival")
