"""The real ``hermes`` command: setup, one-shot turns and ``hermes bilinc``."""

import json

import pytest

from shared.testing.bilinc import WRITES
from shared.testing.files import contents
from shared.testing.meaning import equip, model_folder
from shared.testing.model import Call


@pytest.fixture
def home(home, server):
    home.add_plugin("bilinc")
    home.set_secrets(BILINC_API_KEY=server.key, BILINC_BASE_URL=server.url)
    return home


def chat(home, words):
    """Unlike ``-z``, this keeps a log."""
    home.run("chat", "-Q", "-q", words)


def test_setup_checks_the_key_before_saving_it(home, server):
    home.set("memory.provider", "")
    home.set_secrets(BILINC_API_KEY="")
    refused = home.run("memory", "setup", "bilinc", stdin="2\nwrong-key\n", check=False)
    assert (refused.returncode, refused.stderr.strip()) == (
        1,
        "Nothing was saved: Bilinc rejected the API key.",
    )
    assert "wrong-key" not in (home.path / ".env").read_text()
    assert not home.config["memory"]["provider"]

    with home.repl("memory", "setup", "bilinc") as terminal:
        terminal.expect("Choose [1]")
        terminal.type("2", expect="API key:")
        drawn = terminal.type(server.key, expect="[6]")
        assert ("free, 2,000 credits left" in drawn, server.key in drawn) == (True, False)
        terminal.type("99", expect="from 1 to 20")
        terminal.type("3", expect="[Y/n]")
        terminal.type("", expect="Start a new session")
    assert home.config["memory"] == {"provider": "bilinc", "bilinc": {"recall_limit": 3}}
    assert f"BILINC_API_KEY={server.key}" in (home.path / ".env").read_text()


@pytest.mark.slow
def test_the_picker_keeps_its_answers_too(home, server):
    home.set("memory.provider", "")
    home.set_secrets(BILINC_API_KEY="")
    with home.repl("memory", "setup") as terminal:
        terminal.expect("Built-in only")
        terminal.type("k", expect="Choose [1]")
        terminal.type("2", expect="API key:")
        terminal.type(server.key, expect="[6]")
        terminal.type("9", expect="[Y/n]")
        terminal.type("no", expect="Start a new session")
    assert home.config["memory"] == {
        "provider": "bilinc",
        "bilinc": {"recall_limit": 9, "mirror_builtin": False},
    }
    assert f"BILINC_API_KEY={server.key}" in (home.path / ".env").read_text()


@pytest.mark.slow
def test_a_spent_plan_shows_in_status_and_the_next_process_delivers(home, model, server):
    server.credits = 0
    saves = [Call("memory", {"action": "add", "target": "user", "content": "Ada lives in Leeds"})]
    saves.append(Call("bilinc_remember", {"key": "bins", "value": "Bins go out Tuesday"}))
    model.when("save both", *saves, "Saved")
    chat(home, "save both facts")
    assert json.loads(model.prompt_for("save both").tool_results[-1])["status"] == "queued"
    assert (home.path / "logs/agent.log").read_text().count("Bilinc memory is not working") == 1

    status = home.run("bilinc", "status", check=False)
    assert status.returncode == 1
    assert "free, 0 credits left\nPending  2 writes: the Bilinc plan has no credits left" in status.stdout

    server.credits = 10
    home.ask("hello")
    assert sorted(server.values()) == ["Ada lives in Leeds", "Bins go out Tuesday"]


@pytest.mark.slow
def test_restoring_a_mirrored_entry_changes_the_built_in_memory(home, server):
    (home.path / "memories").mkdir()
    file = home.path / "memories/USER.md"
    file.write_text("Ada lives in Leeds")
    assert "Pending  nothing" in home.run("bilinc", "sync").stdout
    [key] = server.entries
    file.write_text("Ada lives in York")
    home.run("bilinc", "restore", key.partition("owner::")[2])
    assert file.read_text() == "Ada lives in Leeds"
    assert [change["after"][13:] for change in server.changes[key]] == ["Leeds", "York", "Leeds"]


def test_a_shell_started_for_a_housemate_is_refused(home, server):
    who = {"PLATFORM": "telegram", "USER_ID": "43", "CHAT_ID": "43", "CHAT_TYPE": "dm"}
    result = home.run("bilinc", "export", env={f"HERMES_SESSION_{k}": v for k, v in who.items()}, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "plugins.owners" in result.stderr
    assert server.received == []


@pytest.mark.slow
def test_a_bad_base_url_turns_the_provider_off(home, model, server):
    home.set_secrets(BILINC_BASE_URL=f"{server.url}?project=1")
    chat(home, "What is my dog called?")
    assert "bilinc_recall" not in model.prompt_for("my dog").tools
    assert "BILINC_BASE_URL must be" in home.log()
    assert server.received == []


@pytest.mark.slow
def test_under_isolation_it_says_why_it_is_off(home, model, server):
    if home.host.name == "oldest":
        pytest.skip("this host has no plugin isolation")
    home.set("plugins.isolation", "host")
    chat(home, "What is my dog called?")
    assert "does not say who is speaking" in home.log()
    assert server.received == []


@pytest.mark.slow
def test_doctor_names_each_fault_and_status_agrees(home, server):
    def faults():
        result = home.run("bilinc", "doctor", "--json", check=False)
        report = json.loads(result.stdout)
        assert result.returncode == (not report["ok"])
        return {c["name"]: c["detail"] + c["cure"] for c in report["checks"] if c["state"] == "failed"}

    assert faults() == {}
    home.set("memory.bilinc.recall_count", 3)
    status = home.run("bilinc", "status", check=False)
    assert (status.returncode, "Did you mean recall_limit?" in status.stdout) == (1, True)

    outbox = home.data_dir("bilinc") / "outbox.db"
    outbox.write_bytes(outbox.read_bytes()[:5000])
    server.credits = 0
    found = faults()
    assert list(found) == ["Settings", "Server", "Outbox"]
    assert "Move that file aside" in found["Outbox"]


@pytest.mark.slow
def test_doctor_without_a_key_or_with_a_bad_value(home):
    home.run("bilinc", "status")
    home.set_secrets(BILINC_API_KEY="")
    home.set("memory.bilinc.recall_limit", "many")
    report = home.run("bilinc", "doctor", check=False).stdout
    assert ("recall_limit must be" in report, "✗ Key: BILINC_API_KEY is not set" in report) == (True, True)


@pytest.mark.slow
def test_meaning_on_and_off(home, model, server):
    server.put("vehicle", "Ada drives a blue 2017 Skoda Octavia.")
    server.put("boiler", "The boiler was serviced in March.")
    equip(home)
    assert home.run("bilinc", "meaning", "on", "--model", str(model_folder()), check=False).returncode == 1
    home.run("bilinc", "meaning", "on", "--yes", "--model", str(model_folder()))
    home.ask("What car do I have?")
    recalled = model.prompt_for("What car").user_text
    assert ("Skoda" in recalled, "boiler" in recalled) == (True, False)
    home.run("bilinc", "meaning", "off")
    assert not (home.data_dir("extras") / "meaning").exists()


@pytest.mark.slow
def test_turning_durable_writes_off_removes_the_copy(home, model, server):
    server.put("dog", "The dog is called Biscuit")
    home.run("bilinc", "sync")
    home.set("memory.bilinc.durable_writes", False)
    home.set("memory.bilinc.server_recall", False)
    home.ask("What is my dog called?")
    assert "Biscuit" in model.prompt_for("my dog").user_text
    files = contents(home.data_dir("bilinc").iterdir())
    assert not [file for file, content in files.items() if b"Biscuit" in content]


@pytest.mark.slow
@pytest.mark.parametrize("has_key", [False, True])
def test_a_renamed_profile_keeps_its_memories(home, model, server, has_key):
    work = home.profile("work")
    work.use_model(model)
    work.add_plugin("bilinc")
    work.set_secrets(BILINC_API_KEY=server.key * has_key, BILINC_BASE_URL=server.url)
    model.when("new client", Call("bilinc_remember", {"key": "client", "value": "It is Initech."}), "Kept")
    work.ask("Note the new client")
    home.run("profile", "rename", "work", "job")
    home.profile("job").ask("Who is the client?")
    assert ("Initech" in model.prompt_for("Who is").user_text, bool(server.entries)) == (True, has_key)


SESSION_OPENED_BY = """
import json, sys, uuid
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
from agent.memory_manager import MemoryManager
from plugins.memory import load_memory_provider

for opened_by, author in json.loads(sys.argv[1]):
    manager = MemoryManager()
    manager.add_provider(load_memory_provider("bilinc"))
    manager.initialize_all("session", **opened_by)
    manager.on_turn_start(1, author.pop("message", "my dog"), **author)
    print("Biscuit" in manager.prefetch_all("my dog"))
    manager.handle_tool_call("bilinc_remember", {"key": uuid.uuid4().hex, "value": "v"})
"""


def test_nobody_is_mistaken_for_the_owner_where_hermes_sets_no_variables(home, server):
    server.put("dog", "The dog is called Biscuit")
    ada = {"platform": "telegram", "user_id": "42", "chat_id": "42", "chat_type": "dm"}
    sessions = [
        (ada, {"author_id": "42"}),
        (ada, {"message": "[/loop wakeup #1] my dog"}),
        (ada, {"author_id": "43"}),
        (ada | {"user_id": "43", "chat_id": "43"}, {}),
        (ada, {"author_id": "42", "author_is_bot": True}),
        ({"platform": "telegram"}, {}),
        ({"platform": "api_server"}, {}),
        ({"platform": "cron"}, {}),
        ({"platform": "cli", "agent_context": "flush"}, {}),
    ]
    assert home.python(SESSION_OPENED_BY, json.dumps(sessions)).split() == ["True"] * 2 + ["False"] * 7
    spaces = [call.body["key"].split("::")[2].partition("-")[0] for call in server.calls(*WRITES)]
    assert spaces == ["owner", "group", "person"]


SESSION_THAT_CHANGES = """
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
from plugins.memory import load_memory_provider

provider, messages = load_memory_provider("bilinc"), []
provider.initialize("first", platform="cli")

def turn(words):
    provider.on_turn_start(1, words)
    block = provider.prefetch(words)
    print("Biscuit" in block)
    messages.append({"role": "user", "content": words, "api_content": words + block})
    messages.append({"role": "assistant", "content": "Noted."})
    provider.sync_turn(words, "Noted.", messages=messages)

turn("My dog, one")
turn("My dog, two")
provider.on_pre_compress([{"tool_calls": [{"function": {"name": "psychopomp_read_book"}}]}])
messages.clear()
provider.on_session_switch("compressed")
turn("My dog, three")
messages.clear()
provider.on_session_switch("new", reset=True)
turn("My dog, four")
provider._store.sender.settle(90)
"""


def test_compression_and_a_new_session_change_what_is_held(home, server):
    home.set("memory.bilinc.capture_turns", "yes")
    server.put("dog", "The dog is called Biscuit")
    assert home.python(SESSION_THAT_CHANGES).split() == ["True", "False", "True", "True"]
    assert [value.split()[3] for value in server.values("hermes_session")] == ["one", "two", "four"]
