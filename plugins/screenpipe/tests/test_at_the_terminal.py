"""One-shot turns, cron, plugin isolation and the cache, each in a real Hermes process."""

import json
import re
from datetime import UTC, datetime

import pytest

from shared.testing.model import Call, echo_tool_result
from shared.testing.screenpipe import Frame, Screenpipe

QUESTION = "what was that connection error?"
SEARCH = Call("screenpipe_search", {"query": "connection error"})


@pytest.fixture
def desk(stage):
    server = stage.open(Screenpipe())
    server.show([Frame(datetime.now(UTC), "connection error: db.internal:5432 refused")])
    stage.home.add_plugin("screenpipe", api_url=server.url)
    stage.home.set_secrets(SCREENPIPE_API_KEY=server.key)
    return server


def test_the_person_at_the_terminal_is_the_owner_even_with_a_damaged_cache(home, model, desk):
    home.data_dir("screenpipe").mkdir(parents=True)
    damaged = home.data_dir("screenpipe") / "data.db"
    damaged.write_bytes(b"not a database" * 99)
    model.when(QUESTION, Call("screenpipe_status"), echo_tool_result)
    assert "cache_problem" not in home.ask(QUESTION)
    assert "db.internal:5432" in model.prompt_for(QUESTION).user_text
    assert not damaged.read_bytes().startswith(b"not a database")


def test_cron_gets_the_tools_only_when_allowed_and_never_an_injection(home, model, desk):
    model.when(QUESTION, SEARCH, echo_tool_result)
    job = re.search(r"\b[0-9a-f]{12}\b", home.run("cron", "create", "every 1d", QUESTION).stdout)[0]
    for allowed, expected in ((False, "allow_cron"), (True, "db.internal:5432")):
        home.set("plugins.entries.screenpipe.settings.allow_cron", allowed)
        model.prompts.clear()
        home.run("cron", "run", job)
        prompt = model.prompt_for(QUESTION)
        assert expected in prompt.tool_results[-1]
        assert "db.internal" not in prompt.user_text


def test_under_isolation_nobody_is_the_owner(home, model, desk):
    if (
        home.python("import importlib.util as u; print(u.find_spec('hermes_cli.plugin_isolation'))")
        == "None\n"
    ):
        pytest.skip("this Hermes has no plugin isolation")
    home.set("plugins.isolation", "host")
    model.when(QUESTION, SEARCH, echo_tool_result)
    assert "plugins.isolation" in home.ask(QUESTION)
    assert desk.requests == []


STRANGERS = """
import os
from hermes_cli.plugins import discover_plugins
from tools.registry import registry

discover_plugins()
for source in ("bot_room", "tool", "a2a", "something new"):
    os.environ["HERMES_SESSION_SOURCE"] = source
    print(registry.dispatch("screenpipe_search", {"query": "connection error"}))
"""


@pytest.mark.slow
def test_a_session_from_an_unknown_source_is_refused(home, desk):
    answers = home.python(STRANGERS, env={"SCREENPIPE_API_KEY": desk.key}).splitlines()
    assert [json.loads(answer)["kind"] for answer in answers] == ["refused"] * 4
    assert desk.requests == []


CACHE = """
import json, sys, threading, time
from hermes_cli.plugins import discover_plugins
from tools.registry import registry
from hermes_constants import get_hermes_home

def search():
    return registry.dispatch("screenpipe_search", {"query": "connection error"})

def on_disk(words):
    return any(words in file.read_bytes() for file in get_hermes_home().glob("plugin-data/screenpipe/*"))

def sweepers():
    return sum(thread.name == "screenpipe-cache" for thread in threading.enumerate())

discover_plugins()
seen = {"heavy imports": [name for name in sys.modules if name.endswith((".intent", "server.client"))]}
seen["repeated"] = search() == search()
seen["in use"] = on_disk(b"db.internal"), sweepers()
discover_plugins(force=True)
seen["reloaded"] = on_disk(b"db.internal"), sweepers()

registry.dispatch("screenpipe_status", {})
module = next(module for name, module in sys.modules.items() if name.endswith("screenpipe.server.cache"))
cache = module.Cache("screenpipe", lifetime=3600)
for number in range(module.MOST_ENTRIES + 1):
    cache.put(str(number), f"excerpt {number}.")
seen["bounded"] = cache.get("0"), cache.get("1"), on_disk(b"excerpt 0.")
module.Cache("screenpipe", lifetime=0).sweep()
seen["swept"] = on_disk(b"excerpt 1.")
cache.close()

module.Cache("screenpipe", lifetime=0.2).put("key", "short-lived")
while sweepers():
    time.sleep(0.05)
seen["expired unasked"] = on_disk(b"short-lived")
print(json.dumps(seen))
"""


def test_the_cache_is_used_bounded_and_erased(home, desk):
    seen = json.loads(home.python(CACHE, env={"SCREENPIPE_API_KEY": desk.key}))
    assert seen == {
        "heavy imports": [],
        "repeated": True,
        "in use": [True, 1],
        "reloaded": [False, 0],
        "bounded": [None, "excerpt 1.", False],
        "swept": False,
        "expired unasked": False,
    }
    assert sum(request.query.get("q") == "connection error" for request in desk.requests) == 1
