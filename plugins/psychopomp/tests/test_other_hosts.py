"""A Hermes that differs from the one installed. The differences are FAKES, put into the real one."""

import json
from pathlib import Path

import pytest
from world import person, prepare

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parent
# Hermes 0.23 runs local turns in the gateway, as platform "local", and says `-z` by a flag of the turn.
AS_0_23 = """
import json, sys, types
sys.path[:0] = sys.argv[1:]
from gateway.session_context import set_session_vars
from tools import approval_context
from hermes_psychopomp.hooks import Turns
from hermes_psychopomp.host import HermesProfile

fake = sys.modules["hermes_cli.plugin_session"] = types.ModuleType("plugin_session")
set_session_vars(platform="local")

def phase_after(route, is_one_shot):
    fake.session_source = lambda: route
    approval_context._is_single_query_approval_context = lambda: is_one_shot
    Turns().before(platform="local", user_message="Summarise the news")
    with HermesProfile.active().reading() as (watch, _):
        return watch.state.phase

turns = [("oneshot", False), ("cli", True), ("tool", False), ("a2a", False), ("cli", False)]
print(json.dumps([phase_after(*turn) for turn in turns]))
"""
WITHOUT_A_PRIVATE_NAME = """
import asyncio, json, sys
sys.path[:0] = sys.argv[1:]
from gateway.platforms.base import BasePlatformAdapter
from hermes_psychopomp.doctor import diagnose
from hermes_psychopomp.host import HermesProfile
from hermes_psychopomp.platforms.inbound import Inbound
from plain_adapter import PlainAdapter
from world import pass_grace

del BasePlatformAdapter._is_sender_authorized

async def main():
    inbound, adapter = Inbound(), PlainAdapter()
    inbound.attach(None, adapter)
    code = (await adapter.sends("The code is")).split()[-1]
    await adapter.handle_message(adapter.event("leo", code))
    await adapter.sends("in 24 hours")
    pass_grace(HermesProfile.active().folder)
    await adapter.sends("lighthouse")
    for text in ("/psychopomp seal Bo: marzipan", "Good morning"):
        await adapter.handle_message(adapter.event("ada", text))
    await adapter.sends("nothing was kept")
    inbound.close()
    print(json.dumps([adapter.passed, repr(diagnose())]))

asyncio.run(main())
"""


def run(home, script):
    prepare(home.data_dir("psychopomp"), person("signal", "leo"), person("signal", "ada"))
    return json.loads(home.python(script, str(TESTS), str(TESTS.parent), str(TESTS.parents[2])))


def test_on_a_fake_0_23_only_a_person_at_the_terminal_is_a_sign_of_life(home):
    assert run(home, AS_0_23) == ["asking"] * 4 + ["watching"]


def test_without_a_private_name_a_letter_is_withheld_the_watch_goes_on_and_doctor_says_so(home):
    passed, report = run(home, WITHOUT_A_PRIVATE_NAME)
    assert passed == ["Good morning"]
    assert "_is_sender_authorized" in report and "commands in a chat are refused" in report
