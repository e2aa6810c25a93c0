"""Which ``Connection`` an adapter gets."""

from types import SimpleNamespace

import pytest

from hermes_recorder.host import ADAPTER_NAMES, PRIVATE_NAMES
from hermes_recorder.platforms import connect
from hermes_recorder.platforms.connection import Connection


def adapter_with(names):
    return SimpleNamespace(**dict.fromkeys(names))


@pytest.mark.parametrize("platform", ADAPTER_NAMES)
def test_an_adapter_that_lacks_a_private_name_is_served_plainly_and_the_doctor_looks_for_it(platform):
    names = set(ADAPTER_NAMES[platform])
    for name in names:
        assert type(connect(platform, adapter_with(names - {name}), None, object())) is Connection
        assert any(platform in known and known.endswith(f".{name}") for known in PRIVATE_NAMES)


@pytest.mark.parametrize("platform", ["email", "mattermost", "signal"])
def test_an_adapter_that_hands_over_no_client_still_gets_its_platform_s_module(platform):
    connection = connect(platform, adapter_with(ADAPTER_NAMES[platform]), None, None)
    assert type(connection).__module__.endswith(f".{platform}")
