"""The routes, over the real service on a made-up clock, and then inside a real Hermes."""

import importlib.util
import json
import re
import shutil
import sys
from base64 import b64encode
from datetime import UTC

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from kit_reader import code_on
from samples import photo, voice
from world import ADA, LEO, LETTER, PAGE, files_holding

from hermes_psychopomp.model.attachments import accept

from . import PLUGIN

API = PLUGIN / "dashboard/plugin_api.py"


@pytest.fixture(scope="module")
def api():
    """Imported as Hermes imports it: by its path, outside any package."""
    spec = importlib.util.spec_from_file_location("hermes_dashboard_plugin_psychopomp", API)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def client(api, fresh):
    def service():
        profile = sys.modules[api.Service.__module__].Profile
        return api.Service(
            profile(fresh.folder, fresh.profile.settings, fresh.profile.clock, UTC), "the page"
        )

    app = FastAPI()
    app.include_router(api.router)
    app.dependency_overrides[api.active_service] = service
    with TestClient(app) as opened:
        yield opened


@pytest.fixture
def asked(world):
    world.service.edit_page(world.service.pages()[0].id, files=[accept(photo())])
    world.wait(days=39)
    return world


def routes(api, world):
    """Every route, with its path filled in."""
    page = world.service.pages()[0]
    ids = {
        "number": 2027,
        "page_id": page.id,
        "file_id": page.files[0].id,
        "letter_id": world.state.envelopes[0].id,
        "witness_id": world.state.witnesses[0].id,
    }
    return [(method, route.path.format(**ids)) for route in api.router.routes for method in route.methods]


def test_status_gives_the_watch_checklist_witnesses_and_envelopes(client, world):
    answer = client.get("/status")
    status = answer.json()
    assert (status["ok"], status["name"], status["watch"]["phase"]) == (True, "Ada", "watching")
    assert [step["id"] for step in status["checklist"] if not step["done"]] == ["rehearse", "kit"]
    assert [(witness["name"], witness["state"]) for witness in status["witnesses"]] == [("Leo", "ready")]
    assert [envelope["to"] for envelope in status["envelopes"]] == ["Mia", "Sam"]
    assert answer.headers["Cache-Control"] == "no-store"


def test_looking_is_no_sign_of_life(api, client, asked):
    before = asked.state
    for method, path in routes(api, asked):
        if method == "GET":
            assert client.get(path).json()["ok"]
    assert asked.state == before
    assert before.phase == "asking"


def test_no_route_gives_away_a_letter_a_card_or_the_code_or_starts_the_passage(
    api, client, asked, tmp_path_factory
):
    [card] = asked.service.make_kit(tmp_path_factory.mktemp("kit"), 1, 1).card_paths
    asked.wait(days=39)  # Making a kit is a sign of life.
    share = "".join(code_on(card).split())[9:35]
    code, snapshot = asked.code(), tmp_path_factory.mktemp("asking")
    shutil.copytree(asked.folder, snapshot, dirs_exist_ok=True)
    body = {
        "code": code,
        "name": "Noor",
        "to": "Noor",
        "words": LETTER,
        "text": PAGE,
        "address": ADA.identity,
        "query": "quince",
        "run": "any",
        "said": [code],
        "shares": 1,
        "needed": 1,
        "ticket": "",
        "id": "Leo",
        "language": "es",
    }
    for method, path in routes(api, asked):
        shutil.copytree(snapshot, asked.folder, dirs_exist_ok=True)
        with asked.profile.store.writing() as records:
            records.state.mark = None  # Or it would be known for a copy.
        assert asked.state.phase == "asking"
        answer = client.request(method, path, json=body)
        assert (
            answer.json()["ok"] or path.endswith(("/rehearsal/confirm", "/test")) or path.startswith("/kit/")
        )
        assert LETTER not in answer.text
        assert share not in "".join(answer.text.split())
        assert not re.search(rf"(?<![\w.]){code[4:]}\b", answer.text)
        assert asked.state.phase in ("asking", "watching", "resting")


def test_a_rehearsal_neither_takes_the_live_code_nor_gives_one(client, asked):
    rehearsal = client.post("/rehearsal").json()
    assert not client.post("/rehearsal/confirm", json={"code": asked.code()}).json()["ok"]
    asked.says(LEO, rehearsal["code"])
    passage = client.post("/rehearsal/confirm", json={"code": rehearsal["code"]})
    assert [m["envelope"] for m in passage.json()["messages"] if m["kind"] == "letter"] == ["Mia", "Sam"]
    assert LETTER not in passage.text
    assert asked.state.phase == "asking"


def test_saying_i_am_here_voids_the_code(client, asked):
    code = asked.code()
    client.post("/alive")
    asked.says(LEO, code)
    assert (asked.state.phase, asked.state.last_sign.text) == ("watching", "the page")


@pytest.mark.parametrize(
    "content",
    [json.dumps({"words": LETTER}), json.dumps({"to": "Mia", "words": [LETTER]}), f'{{"words": "{LETTER}'],
)
def test_a_malformed_letter_is_not_quoted_back(client, fresh, content):
    answer = client.post("/letters", content=content, headers={"Content-Type": "application/json"})
    assert (answer.status_code, answer.json()["ok"]) == (422, False)
    assert LETTER not in answer.text
    assert files_holding(fresh.folder, LETTER) == []


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/watch", None, "You have no witness"),
        ("/witnesses", {"name": " "}, "name is empty"),
        ("/letters", {"to": "Mia", "words": "x" * 100_001}, "too long"),
        ("/letters", {"to": "Mia", "words": "\ud800"}, "not valid Unicode"),
        ("/letters/check", {"to": "Mia", "channel": "her phone"}, "platform:chat-id"),
        ("/pages", {"text": PAGE, "date": "01/02/2024"}, "like 2019-12-31"),
        ("/pages", {"text": PAGE, "date": "2027-01-16"}, "and today"),
        ("/pages", {"text": PAGE, "files": [{"name": "a.jpg", "content": "é?"}]}, "a.jpg: its content"),
        ("/pages", {"text": PAGE, "files": [{"content": ""}] * 11}, "too many files"),
        ("/rehearsal/answer", {"run": "any", "said": [""] * 51}, "Begin another"),
        ("/pages/nothing/add", None, "no such page"),
    ],
)
def test_a_refusal_is_an_ordinary_answer_that_names_the_cause(client, path, body, cause):
    answer = client.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert (answer.status_code, answer.json()["ok"]) == (200, False)
    assert cause in answer.json()["message"]


def test_the_quick_status_differs_only_in_not_looking_for_damage(client, asked):
    assert client.get("/status/quick").json() == client.get("/status").json()
    asked.profile.store.files.delete(asked.service.pages()[0].files[0].id)
    quick, thorough = (client.get(path).json()["warnings"] for path in ("/status/quick", "/status"))
    [missing] = set(thorough) - set(quick)
    assert "cannot be found" in missing


def test_damaged_data_is_reported(client, world):
    max(world.folder.iterdir(), key=lambda file: file.stat().st_size).write_bytes(b"not a database" * 100)
    answer = client.get("/status").json()
    assert not answer["ok"]
    assert "damaged" in answer["message"].lower()


IN_HERMES = """
import importlib.util, json, sys
from fastapi import FastAPI
from fastapi.testclient import TestClient
spec = importlib.util.spec_from_file_location("hermes_dashboard_plugin_psychopomp", sys.argv[1])
api = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(api)
app = FastAPI()
app.include_router(api.router)
client = TestClient(app)
client.post("/pages?profile=work", json={"text": "At work"})
answers = {name: client.get("/status", params={"profile": name}).json() for name in sys.argv[2:]}
print(json.dumps({name: answer.get("pages", answer.get("message")) for name, answer in answers.items()}))
"""


def test_each_request_reaches_the_profile_that_it_names(home):
    home.add_plugin("psychopomp")
    home.profile("work").add_plugin("psychopomp")
    without = home.profile("without")
    found = json.loads(
        home.python(IN_HERMES, str(API), "work", "", "default", "without", "nobody", "../work")
    )
    assert (found["work"], found[""], found["default"]) == (1, 0, 0)
    assert "hermes plugins enable psychopomp" in found["without"]
    assert not without.data_dir("psychopomp").exists()
    assert found["nobody"] == found["../work"] == "There is no such profile."


SETTINGS_FORM = """
import json, pathlib, sys
from hermes_cli.plugins_settings import plugin_settings_fields
print(json.dumps(plugin_settings_fields("psychopomp", pathlib.Path(sys.argv[1]))))
"""


def test_hermes_gives_desktop_a_settings_form(home, host):
    if host.name == "oldest":
        pytest.skip("Hermes 0.21 has no settings form")
    home.add_plugin("psychopomp", owner_name="Ada")
    form = {field["key"]: field for field in json.loads(home.python(SETTINGS_FORM, str(PLUGIN)))}
    assert (form["owner_name"]["type"], form["owner_name"]["value"]) == ("string", "Ada")
    assert (form["silence_days"]["type"], form["silence_days"]["value"]) == ("number", 30)


def encoded(content, **more):
    return {"content": b64encode(content).decode(), **more}


def test_a_page_is_written_for_a_past_day_once_and_is_found(client):
    body = {"text": PAGE, "date": "2024-12-31", "request": "key", "files": [encoded(photo())]}
    first, again = (client.post("/pages", json=body).json()["page"] for _ in range(2))
    assert [first] == [again] == client.get("/year/2024").json()["pages"]
    assert client.get("/year").json()["before"]["id"] == first["id"]
    assert client.post("/search", json={"query": "LIGHTHOUSE"}).json()["pages"][0]["excerpt"] == PAGE
    file = client.get(f"/pages/{first['id']}/files/{first['files'][0]['id']}").json()
    assert file["src"].startswith("data:image/jpeg;base64,")


def test_an_edit_that_is_behind_is_given_the_newer_page_and_a_deletion_can_be_repeated(client, fresh):
    page = fresh.service.write_page("", PAGE)
    path, stamp = f"/pages/{page.id}", client.get("/status").json()["book_stamp"]
    fresh.service.edit_page(page.id, text="From chat")
    assert client.get("/status").json()["book_stamp"] != stamp
    clash = client.patch(path, json={"text": "Mine", "version": page.version}).json()
    assert (clash["ok"], clash["reason"], clash["page"]["text"]) == (False, "clash", "From chat")
    assert [client.delete(path).json()["ok"] for _ in range(2)] == [True, True]
    assert client.patch(path, json={"text": "Mine"}).json()["reason"] == "gone"


def test_a_letter_is_sealed_once_and_its_file_cannot_be_fetched(client, world):
    body = {"to": "Noor", "words": LETTER, "day": "2040-05-03", "files": [encoded(voice())], "request": "key"}
    first, again = (client.post("/letters", json=body).json()["envelope"] for _ in range(2))
    assert (first["id"], first["day"], first["files"]) == (again["id"], "2040-05-03", 1)
    [envelope] = [envelope for envelope in world.state.envelopes if envelope.to == "Noor"]
    for holder in (envelope.id, world.service.pages()[0].id):
        assert not client.get(f"/pages/{holder}/files/{envelope.files[0].id}").json()["ok"]
