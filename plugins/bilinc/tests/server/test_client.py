"""The wire: addresses, headers, and what each kind of answer means."""

from datetime import UTC, datetime
from pathlib import Path

import httpx
import pytest
from ruamel.yaml import YAML

from hermes_bilinc._shared.settings.parsers import SettingsError
from hermes_bilinc.memories.errors import Barred, BilincError, Choked, Refused, Unavailable
from hermes_bilinc.memories.records import Memory, Plan, text_of
from hermes_bilinc.server.account import Account, api_key, base_url
from hermes_bilinc.server.client import VERSION, Api


@pytest.fixture
def api(server):
    return Api(Account(server.url, server.key))


@pytest.fixture
def route(respx_mock, server):
    return respx_mock.route(url__startswith=server.url)


def commit(api):
    return api.write("commit", {"key": "k", "value": "v"}, "ticket")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", "https://bilinc.space"),
        ("  HTTPS://Memory.Example/ ", "https://memory.example"),
        ("https://memory.example/team/api/cloud/", "https://memory.example/team"),
        ("http://localhost:8080", "http://localhost:8080"),
        ("http://[::1]:8080/", "http://[::1]:8080"),
    ],
)
def test_base_urls(typed, meant):
    assert base_url(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "http://memory.example",
        "http://localhost.example",
        "http://192.0.2.1",
        "memory.example",
        "ftp://memory.example",
        "https://",
        "https://ada:hunter2@memory.example",
        "https://memory.example?x=1",
        "https://memory.example:port",
        "https://memory example",
        "https://[::1",
    ],
)
def test_a_bad_base_url_is_an_error_and_never_the_hosted_service(typed):
    with pytest.raises(SettingsError, match="BILINC_BASE_URL must be") as error:
        base_url(typed)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    "typed", ["abc_1", " abc_1\r\n", '"abc_1"', "Bearer abc_1", "BILINC_API_KEY='abc_1'"]
)
def test_keys_as_people_paste_them(typed):
    assert api_key(typed) == "abc_1"


@pytest.mark.parametrize("typed", ["", "abc def", "abc…"])
def test_what_cannot_be_a_key(typed):
    with pytest.raises(SettingsError, match="BILINC_API_KEY"):
        api_key(typed)


def test_headers(api, route, server):
    route.respond(201, json={"success": True})
    commit(api)
    request = route.calls.last.request
    assert request.url.path == "/api/cloud/memory/commit"
    assert request.headers["Authorization"] == f"Bearer {server.key}"
    assert request.headers["Idempotency-Key"] == "ticket"
    assert request.headers["X-Bilinc-Client"] == "hermes-plugin"
    manifest = YAML(typ="safe").load(Path(__file__).parents[2] / "plugin.yaml")
    assert (
        request.headers["User-Agent"] == f"bilinc-hermes/{VERSION}" == f"bilinc-hermes/{manifest['version']}"
    )


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_redirects_are_not_followed(api, route, server, status):
    route.respond(status, headers={"Location": f"{server.url}/elsewhere"})
    with pytest.raises(Unavailable, match="redirect"):
        commit(api)
    assert route.call_count == 1


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (200, "<html>Sign in to the Wi-Fi</html>", Unavailable),
        (200, "", Unavailable),
        (200, [], Unavailable),
        (200, {}, Unavailable),
        (200, {"success": False}, Refused),
        (400, {"error": "invalid_request"}, Refused),
        (401, {"error": "invalid_api_key"}, Barred),
        (402, {"error": "payment_required"}, Barred),
        (403, {"error": "entitlement_inactive"}, Barred),
        (403, {"error": "capability_not_entitled"}, Refused),
        (403, "Blocked by the firewall", Unavailable),
        (404, "No such page", Unavailable),
        (409, {"error": "idempotency_conflict", "details": {"inFlight": True}}, Choked),
        (409, {"error": "idempotency_conflict"}, Refused),
        (413, "Too large", Refused),
        (422, {"error": "secret_detected", "message": "found in 'my private words'"}, Refused),
        (429, {"error": "rate_limited"}, Unavailable),
        (500, "Oops", Choked),
        (503, {"error": "mutation_outcome_unknown"}, Unavailable),
        (503, {"error": "capability_unavailable"}, Refused),
        (503, "Back soon", Unavailable),
    ],
)
def test_only_a_stated_success_is_one(api, route, status, body, kind):
    route.respond(status, **{"text" if isinstance(body, str) else "json": body})
    with pytest.raises(BilincError) as error:
        commit(api)
    assert type(error.value) is kind
    assert "private words" not in str(error.value)


@pytest.mark.parametrize("failure", [httpx.ConnectError, httpx.ReadTimeout, httpx.RemoteProtocolError])
def test_network_failures(api, route, failure):
    route.side_effect = failure
    with pytest.raises(Unavailable, match="cannot be reached"):
        api.recall("dog")


@pytest.mark.parametrize("results", [None, [None], [{"value": "no key"}], "text"])
def test_malformed_results(api, route, results):
    route.respond(json={"results": results})
    with pytest.raises(Unavailable):
        api.recall("dog")


def test_a_list_that_never_ends(api, route):
    route.respond(json={"entries": [], "nextCursor": "again"})
    with pytest.raises(Unavailable, match="circle"):
        list(api.memories())


def test_both_casings_and_both_kinds_of_time():
    listed = Memory.of({"key": "k", "value": "v", "entryVersion": "a", "updatedAt": "2026-03-01T00:00:00Z"})
    recalled = Memory.of({"key": "k", "value": "v", "entry_version": "a", "created_at": 1772323200})
    assert listed == recalled == Memory("k", "v", datetime(2026, 3, 1, tzinfo=UTC), "a")


def test_values_of_other_clients():
    values = ["Rex", {"text": "Rex"}, {"content": "Rex", "n": 1}, {"pet": "Réx"}, 5433]
    assert list(map(text_of, values)) == ["Rex", "Rex", "Rex", '{"pet": "Réx"}', "5433"]


def test_a_plan_without_a_balance_is_not_spent():
    assert not Plan.of({"plan": {"key": "team"}}).is_spent


def test_listing_pages_and_shrinks_pages_that_are_too_large(api, server):
    for number in range(130):
        server.put(f"note-{number:03}", "x" * 500)
    server.largest_page = 30_000
    assert [memory.key for memory in api.memories()] == sorted(server.entries)


def test_find_matches_exactly(api, server):
    server.put("dog_name", "Rex")
    assert api.find("dog") is None
    server.put("dog", "A terrier")
    assert api.find("dog").text == "A terrier"
