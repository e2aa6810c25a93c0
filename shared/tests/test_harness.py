"""The harness drives a real Hermes through each of its doors."""

import sys

import pytest

from shared.testing.guard.loopback_guard import is_local
from shared.testing.model import Call, echo_tool_result
from shared.testing.servers import wait_for
from shared.testing.synapse import use_matrix

pytest_plugins = ["pytester"]

# An audit event stands for a connection, so that no test aims a real one anywhere.
ANNOUNCE_CONNECTION = "import sys; sys.audit('socket.connect', None, ('elsewhere.invalid', 443))"


def test_one_shot_runs_a_tool(home, model):
    (home.root / "note.txt").write_text("the gate code is on the fridge")
    model.when("read it", Call("read_file", {"path": str(home.root / "note.txt")}), echo_tool_result)
    assert "on the fridge" in home.ask("read it")


def test_repl(home, model):
    model.when("hello", "Good morning to you.")
    with home.repl() as repl:
        repl.expect("❯")
        assert "Good morning to you." in repl.type("hello", expect="morning to you.")


def test_telegram_carries_text_voice_and_files(home, model, telegram):
    (home.root / "plan.pdf").write_bytes(b"%PDF-1.4")
    model.when("hello", "Hello, Ada!")
    model.when("tomatoes", f"Here it is. MEDIA:{home.root / 'plan.pdf'}")
    with home.gateway():
        assert telegram.ask("hello", expect="Ada") == "Hello, Ada!"
        telegram.ask(voice=telegram.file(b"OggS" * 99, "note.ogg", duration=3), expect="Here it is")
        [document] = wait_for(lambda: [file for sent in telegram.sent for file in sent.files], "the file")
        assert (document.name, document.content) == ("plan.pdf", b"%PDF-1.4")
        assert "water the tomatoes" in model.prompt_for("tomatoes").user_text


def test_matrix_round_trip(home, model, synapse):
    ada, bot = synapse.register("Ada"), synapse.register("Hermes")
    room = ada.create_room(bot)
    use_matrix(home, bot, room, ada)
    model.when("hello", "Hello, Ada!")
    with home.gateway():
        assert ada.ask(room, "hello", expect="Ada") == "Hello, Ada!"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("127.0.0.1", True),
        ("::1", True),
        (b"localhost", True),
        (None, True),
        ("192.0.2.1", False),
        ("a.invalid", False),
    ],
)
def test_what_counts_as_loopback(name, expected):
    assert is_local(name) is expected


def test_leaving_loopback_fails_the_test_and_shows_the_log(pytester, host, pytestconfig, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    pytester.makepyfile(f"""
        import contextlib

        def test_in_hermes(home):
            (home.path / "logs").mkdir()
            (home.path / "logs/agent.log").write_text("a line of the log")
            with contextlib.suppress(AssertionError):
                home.python({ANNOUNCE_CONNECTION!r})

        def test_in_pytest():
            with contextlib.suppress(OSError):
                exec({ANNOUNCE_CONNECTION!r})
    """)
    result = pytester.run(sys.executable, "-m", "pytest", "-p", "shared.testing.fixtures")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*tried to leave loopback*elsewhere.invalid*", "*a line of the log*"])
