"""Which classes an adapter gets."""

from types import SimpleNamespace

import pytest

from hermes_recorder._shared.platforms import registry
from hermes_recorder._shared.platforms.registry import private_names
from hermes_recorder.platforms.connection import Connection, connect


def connection(platform, names, client):
    adapter = SimpleNamespace(platform=SimpleNamespace(value=platform), **dict.fromkeys(names))
    return connect(registry.connect(client, adapter, "a test"), None)


@pytest.mark.parametrize("platform", ["discord", "email", "mattermost", "signal", "slack", "whatsapp"])
def test_an_adapter_that_lacks_a_private_name_is_served_plainly_and_the_doctor_looks_for_it(platform):
    names = set(registry.needs(registry.facts(platform)))
    assert names
    for name in names:
        assert type(connection(platform, names - {name}, object())) is Connection
        assert any(platform in known and known.endswith(f".{name}") for known in private_names())


@pytest.mark.parametrize("platform", ["email", "mattermost", "signal"])
def test_an_adapter_that_hands_over_no_client_still_gets_its_platform_s_module(platform):
    found = connection(platform, registry.needs(registry.facts(platform)), None)
    assert type(found).__module__.endswith(f".{platform}")
