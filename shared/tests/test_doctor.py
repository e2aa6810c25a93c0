import json
import sys
import types

import pytest

from shared.runtime.doctor.checks import examine, failed, note, passed, print_report
from shared.runtime.doctor.common import check_folder, is_gone
from shared.runtime.settings.parsers import SettingsError


class Adapter:
    def __init__(self):
        self._client = None

    def _send(self): ...


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a_host:Adapter._send", False),
        ("a_host:Adapter._client", False),
        ("a_host:Adapter._renamed", True),
        ("a_host:Renamed._send", True),
        ("json.renamed:_name", True),
    ],
)
def test_a_private_name_that_is_gone(monkeypatch, name, expected):
    monkeypatch.setitem(sys.modules, "a_host", types.SimpleNamespace(Adapter=Adapter))
    assert is_gone(name) is expected


def test_a_step_that_raises_fails_without_quoting_its_data_and_the_rest_still_run(capsys):
    checks = examine({"Data": lambda: int("a private word"), "Owner": lambda: [passed("Owner", "Ada")]})
    assert print_report(checks, as_json=True) == 1
    report = capsys.readouterr().out
    assert [check["state"] for check in json.loads(report)["checks"]] == ["failed", "ok"]
    assert "private word" not in report


def test_a_bad_setting_is_reported_once():
    def needs_it():
        raise SettingsError("limit must be a number.")

    steps = {"Settings": lambda: [failed("Settings", "limit must be a number.", "")], "Owner": needs_it}
    assert [check.state for check in examine(steps)] == ["failed", "note"]
    assert [check.state for check in examine({"Owner": needs_it})] == ["failed"]


def test_a_note_is_printed_with_its_cure_and_fails_nothing(capsys):
    assert print_report([note("Gateway", "None is running.", "Start one.")]) == 0
    assert capsys.readouterr().out == "• Gateway: None is running.\n  → Start one.\n"


def test_a_full_disk_is_found_and_no_file_is_left(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    assert [check.state for check in check_folder(tmp_path / "vault")] == ["ok"]
    monkeypatch.setattr("os.fsync", full_disk)
    [check] = check_folder(tmp_path)
    assert (check.state, "No space left" in check.detail) == ("failed", True)
    assert list(tmp_path.iterdir()) == []
