import json

import pytest

from shared.runtime.caller import Caller
from shared.runtime.owners import is_only_person, refusal
from shared.tooling.environments import ROOT

ADA = Caller("chat", "telegram", "42", "42", "dm")
ONLY_ADA = ("telegram", "allowed_users", "42")


@pytest.mark.parametrize(
    ("gates", "expected"),
    [
        ([ONLY_ADA], True),
        ([("gateway", "allowed_users", " 42 "), ("telegram", "allow_from", [42])], True),
        ([ONLY_ADA, ("telegram", "allow_all_users", "false"), ("slack", "allowed_users", "")], True),
        ([], False),
        ([("discord", "allowed_users", "42")], False),
        ([("telegram", "allowed_users", "42,43")], False),
        ([("telegram", "allowed_users", "*")], False),
        ([ONLY_ADA, ("matrix", "allowed_users", "@ada:a.org")], False),
        ([ONLY_ADA, ("gateway", "allow_all_users", "Yes")], False),
        ([ONLY_ADA, ("discord", "allowed_roles", "7")], False),
        ([ONLY_ADA, ("telegram", "group_allowed_chats", "-100")], False),
        ([ONLY_ADA, ("whatsapp", "dm_policy", "open")], False),
        ([ONLY_ADA, ("slack", "allow_from", {"a": 1, "b": 2})], False),
    ],
)
def test_the_only_person_admitted(gates, expected):
    assert is_only_person(ADA, gates) is expected


@pytest.mark.parametrize(
    ("caller", "reason"),
    [
        (ADA, None),
        (Caller("local"), None),
        (Caller("chat", "slack", "U1", "D1", "dm"), None),
        (Caller("chat", "slack", "U1", "G1", "dm"), "Other people can read"),
        (Caller("chat", "telegram", "42", "-1", "group"), "Other people can read"),
        (Caller("chat", "telegram", "43", "43", "dm"), "add `telegram:43` to `here.owners`"),
        (Caller("automation", "telegram", "42", "42", "dm"), "in person"),
        (Caller("cron"), "in person"),
        (Caller("unknown"), "in person"),
    ],
)
def test_refusals(caller, reason):
    refused = refusal(caller, ["telegram:42", "slack:u1"], "here")
    assert refused is None if reason is None else reason in refused


IN_HERMES = f"""
import contextvars, json, os, sys
from unittest.mock import patch
sys.path.append({str(ROOT)!r})
from agent.delegation_context import delegated_child_context
from gateway.pairing import PairingStore
from gateway.session_context import set_session_vars
from shared.runtime.caller import current_caller
from shared.runtime.owners import is_owner

def who(env={{}}, **variables):
    def ask():
        if variables:
            set_session_vars(**variables)
        caller = current_caller()
        return [caller.origin, is_owner(caller, ())]
    with patch.dict(os.environ, env):
        return contextvars.copy_context().run(ask)

ada = dict(platform="telegram", user_id="42", chat_id="42", chat_type="dm")
os.environ["TELEGRAM_ALLOWED_USERS"] = "42"
answers = dict(
    shell=who(),
    desktop=who(source="desktop"),
    chat=who(**ada),
    cron=who(cron_session="1"),
    webhook=who(platform="webhook", user_id="42"),
    kanban=who(dict(HERMES_KANBAN_TASK="t1")),
    isolated=who(dict(HERMES_PLUGIN_HOST_PROCESS="1")),
    gateway_thread=who(dict(_HERMES_GATEWAY="1")),
    second_account=who(dict(DISCORD_ALLOWED_USERS="7"), **ada),
)
with delegated_child_context():
    answers["subagent"] = who(**ada)
store = PairingStore()
store.approve_code("signal", store.generate_code("signal", "555"))
answers["after_pairing"] = who(**ada)
print(json.dumps(answers))
"""


def test_callers_as_hermes_describes_them(home):
    assert json.loads(home.python(IN_HERMES)) == {
        "shell": ["local", True],
        "desktop": ["local", True],
        "chat": ["chat", True],
        "cron": ["cron", False],
        "webhook": ["automation", False],
        "kanban": ["automation", False],
        "isolated": ["unknown", False],
        "gateway_thread": ["unknown", False],
        "second_account": ["chat", False],
        "subagent": ["automation", False],
        "after_pairing": ["chat", False],
    }
