"""What the plugin relies on Bilinc for. The stand-in always takes this test, and the service can.

The service takes it when BILINC_CONTRACT_URL and BILINC_CONTRACT_KEY are set. That spends about ten credits,
touches only keys that begin with ``contract-test::``, and forgets them again.
"""

import os
import uuid

import pytest

from hermes_bilinc.memories.errors import Barred, Refused
from hermes_bilinc.server.account import Account, api_key, base_url
from hermes_bilinc.server.client import Api
from shared.testing.servers import wait_for


@pytest.fixture(params=["stand-in", pytest.param("service", marks=pytest.mark.contract)])
def api(request):
    if request.param == "stand-in":
        server = request.getfixturevalue("server")
        return Api(Account(server.url, server.key))
    url, key = (os.environ.get(f"BILINC_CONTRACT_{name}", "").strip() for name in ("URL", "KEY"))
    if not (url and key):
        pytest.skip("set BILINC_CONTRACT_URL and BILINC_CONTRACT_KEY to test the real service")
    return Api(Account(base_url(url), api_key(key)))


def ticket():
    return str(uuid.uuid4())


def refusal_of(api, verb, body):
    with pytest.raises(Refused) as error:
        api.write(verb, body, ticket())
    return error.value.code


def test_status_knows_a_key_from_a_wrong_one(api):
    assert api.plan().credits > 0
    with pytest.raises(Barred):
        Api(Account(api.account.url, "not-a-key")).plan()


def test_the_life_of_a_memory(api):
    word = f"zebra{uuid.uuid4().hex[:8]}"
    key, once = f"contract-test::{word}", ticket()
    commit = {"key": key, "value": f"{word} is one", "ifAbsent": True, "importance": 0.5, "source": "hermes"}
    api.write("commit", commit | {"key": f"{key}-longer", "memoryType": "episodic", "ttl": 3600}, ticket())
    try:
        api.write("commit", commit, once)
        api.write("commit", commit, once)
        assert refusal_of(api, "commit", commit | {"value": "another"}) == "memory_exists"

        first = api.find(key)
        assert (first.text, first.importance) == (f"{word} is one", 0.5)
        assert first.version
        assert first.updated
        assert [memory.key for memory in api.memories(key, page=1)] == [key, f"{key}-longer"]

        revise = {"key": key, "value": f"{word} is two", "importance": 0.5, "strategy": "recency"}
        revise |= {"reason": "Testing", "expectedVersion": first.version}
        api.write("revise", revise, ticket())
        assert refusal_of(api, "revise", revise | {"value": "stale"}) == "version_conflict"
        changed, created = api.history(key).changes
        assert (changed.before, changed.after, changed.reason) == (first.text, f"{word} is two", "Testing")
        assert created.after == first.text

        # A query is a sentence, most of whose words the memory lacks.
        [recalled] = wait_for(
            lambda: [memory for memory in api.recall(f"What was {word} called?") if memory.key == key],
            "recall to find it",
            timeout=10,
            interval=3,
        )
        assert (recalled.text, bool(recalled.updated)) == (f"{word} is two", True)
    finally:
        for memory in list(api.memories(key)):
            api.write(
                "forget", {"key": memory.key, "reason": "Done", "expectedVersion": memory.version}, ticket()
            )
    assert api.find(key) is None
    assert refusal_of(api, "forget", {"key": key, "reason": "Again"}) == "memory_not_found"
