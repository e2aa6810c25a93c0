"""A chat that began before the install, and the one command that checks every plugin."""

import pytest

from shared.testing.telegram import HOUSEMATE, OWNER


@pytest.mark.slow
def test_the_installs_and_one_restart_are_enough(home, model, telegram):
    home.use_telegram(telegram, OWNER)
    home.set("tools.tool_search.enabled", "off")
    with home.gateway():
        telegram.ask("before the install")
    for folder in ("bilinc", "chat-recorder", "command-ledger", "psychopomp"):
        home.add_plugin(folder)
    home.set("memory.provider", "")  # As the installer leaves it.
    with home.gateway():
        assert "memory setup" not in telegram.ask("/bilinc", expect="/bilinc list")
        telegram.ask("after the install")
        before, after = (model.prompt_for(f"{when} the install") for when in ("before", "after"))
        assert "before the install" in after.text
        assert {"chat_recorder_search", "bilinc_recall"} <= set(after.tools) - set(before.tools)
        report = telegram.ask("/checkup", expect="Owner")
        assert report.count("Owner: telegram:42") == report.count("Search by meaning") == 1
        assert "✓ chat_recorder: Nothing has failed." in report
        home.set("memory.provider", "holographic")
        assert "memory setup" in telegram.ask("/bilinc")
    home.use_telegram(telegram, OWNER, HOUSEMATE)
    home.set("plugins.entries.chat_recorder.settings.timezone", "Europe/Berlinn")
    result = home.run("checkup", check=False)
    assert result.returncode == 1
    assert "✗ chat_recorder, Settings: " in result.stdout
    assert result.stdout.count("USER.md") == 1


@pytest.mark.slow
def test_bilinc_takes_a_vacant_place_once_and_displaces_nobody(home, model):
    home.add_plugin("bilinc")
    home.set("memory.provider", "holographic")
    assert "export" in home.run("bilinc", "--help").stdout
    assert home.config["memory"]["provider"] == "holographic"
    home.set("memory.provider", "")
    home.ask("Hello")
    assert "bilinc_recall" in model.prompt_for("Hello").tools
    home.run("memory", "off")
    assert "Memory provider: It is off" in home.run("checkup", check=False).stdout
