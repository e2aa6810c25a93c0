import json

import pytest

from shared.runtime.hermes.caller import Caller, is_same_person
from shared.runtime.hermes.owners import only_person, refusal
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
    assert is_same_person(ADA, only_person(gates) or "") is expected


@pytest.mark.parametrize(
    ("caller", "reason"),
    [
        (ADA, None),
        (Caller("local"), None),
        (Caller("chat", "slack", "U1", "D1", "dm"), None),
        (Caller("chat", "slack", "U1", "G1", "dm"), "Other people can read"),
        (Caller("chat", "telegram", "42", "-1", "group"), "Other people can read"),
        (
            Caller("chat", "telegram", "43", "43", "dm"),
            'set here.owners \'["telegram:42", "slack:u1", "telegram:43"]\'',
        ),
        (Caller("automation", "telegram", "42", "42", "dm"), "in person"),
        (Caller("cron"), "in person"),
        (Caller("unknown"), "in person"),
    ],
)
def test_refusals(caller, reason):
    refused = refusal(caller, ["telegram:42", "slack:u1"], "here")
    assert refused is None if reason is None else reason in refused


IN_HERMES = f"""
import contextvars, json, os, sys, types
from unittest.mock import patch
sys.path.append({str(ROOT)!r})
from agent.delegation_context import delegated_child_context
from gateway.pairing import PairingStore
from gateway.session_context import set_session_vars
from shared.runtime.hermes.caller import Caller, acting_for, current_caller, is_unattended
from shared.runtime.hermes.owners import is_owner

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
    bot_room=who(source="bot_room"),
    unheard_of=who(source="new_route"),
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
    answers["subagent_acts_for"] = contextvars.copy_context().run(
        lambda: set_session_vars(**ada) and acting_for().identity
    )

from cron.jobs import create_job
job = create_job("Sum up", "every 1d", origin=dict(platform="telegram", user_id="43", chat_id="43"))
answers["cron_acts_for"] = contextvars.copy_context().run(
    lambda: set_session_vars(cron_session="1") and acting_for(f"cron_{{job['id']}}_20260101_000000").identity
)

session = os.path.join(os.environ["HERMES_HOME"], "platforms/whatsapp/session")
os.makedirs(session)
for name, other in (("99887766554433_reverse", "447700900123"), ("447700900123", "99887766554433")):
    with open(f"{{session}}/lid-mapping-{{name}}.json", "w") as file:
        json.dump(other, file)
answers["linked_ids"] = [
    is_owner(Caller("chat", "whatsapp", user), [owner])
    for user, owner in (
        ("99887766554433@lid", "whatsapp:447700900123"),
        ("447700900123:7@s.whatsapp.net", "whatsapp:99887766554433@lid"),
        ("99887766554434@lid", "whatsapp:447700900123"),
    )
]

# A fake of the one function by which Hermes 0.23 tells its local routes apart. That release was not run.
fake = sys.modules["hermes_cli.plugin_session"] = types.ModuleType("plugin_session")
answers["routes_of_0_23"] = {{}}
for route in ("cli", "gui", "oneshot", "tool", "a2a", "new_route", None):
    fake.session_source = lambda: route
    answers["routes_of_0_23"][str(route)] = [who(platform="local")[1], is_unattended()]
del sys.modules["hermes_cli.plugin_session"]

store = PairingStore()
store.approve_code("signal", store.generate_code("signal", "555"))
answers["after_pairing"] = who(**ada)
answers["newcomer"] = who(platform="signal", user_id="555")
print(json.dumps(answers))
"""


def test_callers_as_hermes_describes_them(home):
    assert json.loads(home.python(IN_HERMES)) == {
        "shell": ["local", True],
        "desktop": ["local", True],
        "bot_room": ["unknown", False],
        "unheard_of": ["unknown", False],
        "chat": ["chat", True],
        "cron": ["cron", False],
        "webhook": ["automation", False],
        "kanban": ["automation", False],
        "isolated": ["unknown", False],
        "gateway_thread": ["unknown", False],
        "second_account": ["chat", True],
        "subagent": ["automation", False],
        "subagent_acts_for": "telegram:42",
        "cron_acts_for": "telegram:43",
        "linked_ids": [True, True, False],
        "routes_of_0_23": {
            "cli": [True, False],
            "gui": [True, False],
            "oneshot": [True, True],
            "tool": [False, False],
            "a2a": [False, False],
            "new_route": [False, False],
            "None": [False, False],
        },
        "after_pairing": ["chat", True],
        "newcomer": ["chat", False],
    }
