from dataclasses import dataclass

import pytest

from shared.runtime.hermes.owners import identities
from shared.runtime.settings.parsers import (
    SettingsError,
    choice,
    flag,
    number,
    parse_settings,
    setting,
    settings_in,
    text,
    texts,
    whole_number,
)
from shared.runtime.settings.source import SettingsSource


@dataclass(frozen=True)
class Example:
    enabled: bool = setting(True, flag)
    hours: int = setting(24, whole_number(1, 100))
    seconds: float = setting(1.0, number(0, 10))
    name: str = setting("", text)
    exclude_apps: tuple[str, ...] = setting(("Vault",), texts)
    scope: str = setting("own", choice("own", "shared"))
    owners: tuple[str, ...] = setting((), identities)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (None, {}),
        ({"hours": None, "scope": " ", "another_plugins_key": 1}, {}),
        ({"enabled": " No "}, {"enabled": False}),
        ({"enabled": 0}, {"enabled": False}),
        ({" Hours ": " 48 "}, {"hours": 48}),
        ({"exclude_apps": "[“Signal”, “Bank”]"}, {"exclude_apps": ("Signal", "Bank")}),
        ({"hours": 48.0}, {"hours": 48}),
        ({"seconds": ".5"}, {"seconds": 0.5}),
        ({"name": 1984}, {"name": "1984"}),
        ({"Exclude-Apps": "Signal"}, {"exclude_apps": ("Signal",)}),
        ({"exclude_apps": "Signal, Google Chrome,"}, {"exclude_apps": ("Signal", "Google Chrome")}),
        ({"exclude_apps": "['a', \"b\"]"}, {"exclude_apps": ("a", "b")}),
        ({"exclude_apps": ["a, b", None, 7]}, {"exclude_apps": ("a, b", "7")}),
        ({"exclude_apps": []}, {"exclude_apps": ()}),
        ({"scope": "Shared "}, {"scope": "shared"}),
        ({"owners": "Telegram: 42"}, {"owners": ("telegram:42",)}),
        (
            {"owners": [{"telegram": 42}, "matrix:@Ada:a.org"]},
            {"owners": ("telegram:42", "matrix:@Ada:a.org")},
        ),
        ({"owners": "WhatsApp: +44 7700 900-123"}, {"owners": ("whatsapp:447700900123",)}),
        ({"owners": "signal:447700900123"}, {"owners": ("signal:+447700900123",)}),
        ({"owners": "email:Ada@Example.org"}, {"owners": ("email:ada@example.org",)}),
        ({"owners": "whatsapp:+447700900123"}, {"owners": ("whatsapp:447700900123",)}),
    ],
)
def test_settings_as_people_type_them(raw, expected):
    assert parse_settings(Example, raw, "here") == Example(**expected)


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ("on", "here must be a block"),
        ({"enabled": "maybe"}, "here.enabled must be true or false"),
        ({"hours": True}, "here.hours must be a whole number from 1 to 100"),
        ({"hours": "1.000"}, "whole number"),
        ({"hours": 0}, "whole number"),
        ({"seconds": "nan"}, "a number from 0 to 10"),
        ({"seconds": "1,5"}, "a number from 0 to 10"),
        ({"name": ["a"]}, "must be text"),
        ({"exclude_apps": [["a"]]}, "a list of text"),
        ({"exclude_app": "Signal"}, "Did you mean exclude_apps"),
        ({"scope": "all"}, "own or shared"),
        ({"owners": 42}, "platform:user-id"),
        ({"owners": "telegram:*"}, "platform:user-id"),
        ({"owners": "@ada:a.org"}, "platform:user-id"),
    ],
)
def test_a_bad_setting_names_its_key_and_what_it_accepts(raw, message):
    with pytest.raises(SettingsError, match=message):
        parse_settings(Example, raw, "here")


def test_the_settings_form_overlays_the_originals_key_without_wiping_it():
    form = {"hours": 2, "exclude_apps": [], "name": ""}
    config = {"old": {"hours": 1, "exclude_apps": "Bank"}, "plugins": {"entries": {"p": {"settings": form}}}}
    assert settings_in(config, Example, "p", "old") == Example(hours=2, exclude_apps=("Bank",))
    assert settings_in(config, Example, "another", "old") == Example(hours=1, exclude_apps=("Bank",))
    with pytest.raises(SettingsError, match=r"^old\.hours"):
        settings_in(config | {"old": {"hours": "x"}}, Example, "p", "old")


SOURCE = SettingsSource(Example, "my_plugin", "old", aliases=("my-command",), ignored=("legacy",))
RIGHT = "plugins.entries.my_plugin.settings"


def nested(key, value):
    for part in reversed(key.split(".")):
        value = {part: value}
    return value


@pytest.mark.parametrize(
    "place",
    [
        "plugins.entries.my-plugin.settings",
        "plugins.entries.My-Command",
        "plugins.entries.my_plugin",
        "plugins.entries.my_plugin.config",
        "plugins.entries.my_plugin.settings.settings",
        "plugins.entries.hermes-plugin-my-plugin.setting",
        "plugins.my_plugin",
        "my_plugin",
    ],
)
def test_a_setting_in_the_wrong_place_is_named_and_applies(place):
    config = nested(f"{place}.exclude_apps", "Bank")
    assert SOURCE.parse(config) == Example(exclude_apps=("Bank",))
    assert list(SOURCE.strays(config)) == [
        f"{place}.exclude_apps is in the wrong place. It belongs at {RIGHT}.exclude_apps."
    ]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (f"{RIGHT}.exclude_programs", "is no such setting. Did you mean exclude_apps?"),
        ("old.hour_count", "is no such setting. Did you mean hours?"),
        ("plugins.my_plugin.hide_apps", f"Did you mean {RIGHT}.exclude_apps?"),
        ("plugins.entries.exclude_apps", f"has no effect. It belongs at {RIGHT}.exclude_apps."),
        ("owners", "It belongs at plugins.owners."),
        ("plugins.owner", "Did you mean plugins.owners?"),
    ],
)
def test_a_stray_key_is_named_with_the_nearest_right_one(key, message):
    [stray] = SOURCE.strays(nested(key, "x"))
    assert stray.startswith(key)
    assert stray.endswith(message)


def test_keys_of_hermes_and_of_other_plugins_are_no_strays():
    entry = {"allow_gateway_injection": True, "llm": {"model": "x"}, "settings": {"hours": 2, "legacy": 1}}
    config = {
        "name": "x",
        "mcp_servers": {"my_plugin": {"url": "x"}},
        "plugins": {"owners": "a:1", "enabled": [], "entries": {"my_plugin": entry, "other": {"hours": 3}}},
    }
    assert (list(SOURCE.strays(config)), SOURCE.parse(config)) == ([], Example(hours=2))


def test_the_right_place_wins_and_a_stray_is_logged_once(monkeypatch, caplog):
    config = {"my_plugin": {"hours": 1}, **nested(f"{RIGHT}.hours", 2)}
    monkeypatch.setattr("shared.runtime.settings.source.config_value", lambda: dict(config))
    source = SettingsSource(Example, "my_plugin")
    assert source.current() == source.current() == Example(hours=2)
    assert len(caplog.records) == 1
