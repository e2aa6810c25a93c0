"""Settings in both places, as people type them."""

from pathlib import Path

import pytest

from hermes_recorder._shared.settings.parsers import SettingsError
from hermes_recorder.messages import Chat
from hermes_recorder.settings import read


def settings_from(original, current, zone_variable=""):
    plugins = {"chat_recorder": original, "entries": {"chat_recorder": {"settings": current}}}
    return read({"plugins": plugins}, zone_variable)


def test_hermes_s_place_wins_only_where_it_is_filled_in():
    original = {"bot_name": "Old", "exclude_chats": ["a"], "timezone": "UTC", "whisper_model_size": "base"}
    settings = settings_from(
        original, {"Bot Name": "New", "exclude_chats": [], "timezone": "", "enabled": False}
    )
    assert (settings.bot_name, settings.exclude_chats, settings.timezone) == ("New", ("a",), "UTC")
    assert not settings.enabled


def test_the_variable_wins_and_a_zone_may_be_typed_loosely():
    assert settings_from({"timezone": "UTC"}, None, "america/new york").timezone == "America/New_York"


def test_a_tilde_is_the_home_folder():
    assert settings_from({"vault_root": "~/vault"}, None).root == Path.home() / "vault"


@pytest.mark.parametrize(
    ("original", "current", "variable", "complaint"),
    [
        ({"timezone": "Mars"}, None, "", "plugins.chat_recorder.timezone must be a time zone"),
        ({"timezone": "Europe"}, None, "", "must be a time zone"),
        (None, None, "../x", "TRANSCRIPT_TZ must be a time zone"),
        ({}, {"bot_type": "solo"}, "", "settings.bot_type must be group or 1on1"),
        (None, {"exclude_chat": "x"}, "", "Did you mean exclude_chats?"),
        ({"name_overrides": {"room": {"1": "x"}}}, None, "", "`rooms:` and `users:`"),
        ({"max_attachment_mb": "lots"}, None, "", "a number from 0 to 2000"),
    ],
)
def test_a_bad_setting_is_named(original, current, variable, complaint):
    with pytest.raises(SettingsError, match=complaint):
        settings_from(original, current, variable)


@pytest.mark.parametrize(
    "entry",
    [
        "Mum's Club",
        "mum’s\u00a0club ",
        "Mum-s-Club",
        "telegram/Mum-s-Club",
        "Renamed-By-Hand",
        "Telegram: -100200",
        -100200,
    ],
)
def test_a_chat_is_excluded_however_its_name_is_typed(entry):
    settings = settings_from({}, {"exclude_chats": [entry]})
    assert settings.excludes(Chat("telegram", "-100200", "Mum’s Club"), "Renamed-By-Hand")
    assert not settings.excludes(Chat("telegram", "100200", "Mum’s Club 2"), "Mum-s-Club-2")
