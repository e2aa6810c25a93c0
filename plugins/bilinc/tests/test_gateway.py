"""In a real gateway, which the owner shares with a housemate, a group and a second profile."""

import json
import re

import pytest

from shared.testing.bilinc import WRITES, Bilinc, maintenance, stall
from shared.testing.files import contents
from shared.testing.model import Call
from shared.testing.scenes import bilinc as scene
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Telegram

NEIGHBOUR = """
def register(ctx):
    ctx.register_hook("pre_llm_call", lambda **_: "Text seen on the screen")
    schema = {"name": "psychopomp_read_book", "description": "Read.", "parameters": {"type": "object"}}
    ctx.register_tool("psychopomp_read_book", "neighbour", schema, lambda args, **_: '"A page"')
"""
# The jobs are made here, with the same tool, because a busy gateway sometimes starts without it.
MAKE_AND_RUN_JOBS = """
import json, sys
from contextvars import copy_context
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
from cron import jobs, scheduler
from gateway.session_context import set_session_vars
from tools.cronjob_tools import cronjob

def make(name, user, chat):
    set_session_vars(platform="telegram", chat_id=str(chat), user_id=str(user))
    made = cronjob(action="create", schedule="0 3 1 1 *", prompt=f"{name} on our supplier discount")
    assert json.loads(made)["success"], made

for maker in json.loads(sys.argv[1]):
    copy_context().run(make, *maker)
for job in jobs.load_jobs():
    scheduler.run_job(job)
"""
PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)


@pytest.fixture(scope="module")
def stage(module_stage):
    stage, home = module_stage, module_stage.home
    server = scene.use_stand_in(stage)
    home.use_telegram(stage.telegram, OWNER, HOUSEMATE)
    home.add_plugin("bilinc", owners=["telegram:42"], capture_turns=True, server_recall=True)
    (neighbour := home.path / "plugins/neighbour").mkdir()
    (neighbour / "plugin.yaml").write_text("name: neighbour\n")
    (neighbour / "__init__.py").write_text(NEIGHBOUR)
    home.set("plugins.enabled", ["neighbour"])  # So the provider has to load the guard.
    home.set("model.supports_vision", True)
    home.set("approvals.destructive_slash_confirm", False)
    home.set("memory.nudge_interval", 0)
    home.set("skills.creation_nudge_interval", 0)
    (home.path / "memories").mkdir(exist_ok=True)
    (home.path / "memories/USER.md").write_text(
        "Ada lives in Leeds\n§\nAda plays the cello", encoding="utf-8"
    )

    work = home.profile("work")
    work.use_model(stage.model)
    stage.services["work bot"] = stage.open(Telegram(7001, "work_bot"))
    work.use_telegram(stage.services["work bot"])
    work.add_plugin("bilinc")
    stage.services["work server"] = stage.open(Bilinc("work-key"))
    work.set_secrets(BILINC_API_KEY="work-key", BILINC_BASE_URL=stage.services["work server"].url)

    server.put("hermes1::default::owner::discount", "The supplier discount is forty percent.")
    stage.services["gateway"] = stage.open(home.gateway())
    return stage


@pytest.fixture
def server(stage):
    return stage.services["bilinc"]


def talk(stage, words, *steps, by=OWNER, to=None, bot=None, **fields):
    """One turn, and the last request that the model got in it."""
    reply = f"Answer number {len(stage.model.prompts)}"
    stage.model.when(words, *steps, reply)
    (bot or stage.telegram).ask("" if "photo" in fields else words, by, to, expect=reply, **fields)
    return stage.model.prompt_for(words)


def captured(server, words):
    return wait_for(
        lambda: [v for v in server.values("hermes_session::") if words in v], f"{words!r} to be captured"
    )


def test_the_scene(stage):
    assert "changed: Dr Okafor retired" in scene.play(stage)


def test_recall_skips_the_system_prompt_and_the_mirror_follows_every_edit(stage, server):
    key = server.key_of(
        wait_for(lambda: [v for v in server.values("builtin::") if "Leeds" in v], "the mirror")[0]
    )
    assert talk(stage, "Which strings suit a cello?").text.count("Ada plays the cello") == 1

    file = stage.home.path / "memories/USER.md"
    file.write_text(file.read_text(encoding="utf-8").replace("Leeds", "York"), encoding="utf-8")
    talk(stage, "hi")
    wait_for(lambda: server.entries[key].value == "Ada lives in York", "the hand edit")

    verb = "replace" if stage.home.host.name == "oldest" else "patch"
    edit = {"action": verb, "target": "user", "old_text": "Ada lives in York", "content": "Home: a houseboat"}
    add = {"action": "add", "target": "user", "content": "Ben lives in York"}
    talk(stage, "We both moved", Call("memory", add), Call("memory", edit))
    wait_for(lambda: server.entries[key].value == "Home: a houseboat", "the tool's edit")
    wait_for(lambda: "Ben lives in York" in server.values("::owner::builtin::"), "the new entry")
    assert "Ben lives in York" in talk(stage, "Who lives in York these days?").user_text


def test_each_person_and_the_group_has_a_space(stage, server):
    assert "forty" not in talk(stage, "Do I get a supplier discount?", by=HOUSEMATE).text
    assert "forty" not in talk(stage, "What discount do we have?", to=FAMILY).text
    remember = Call("bilinc_remember", {"key": "allergy", "value": "Ben is allergic to kiwi."})
    [result] = talk(stage, "Note my allergy", remember, by=HOUSEMATE, to=FAMILY).tool_results
    assert json.loads(result)["status"] == "stored"
    assert "to kiwi" in talk(stage, "Is anyone here allergic?", to=FAMILY).user_text
    private = talk(stage, "Am I allergic to the supplier discount?").user_text
    assert ("forty percent" in private, "to kiwi" in private) == (True, False)


def test_a_second_profile_uses_its_own_key(stage, server):
    remember = Call("bilinc_remember", {"key": "client", "value": "The client is Initech."})
    talk(stage, "Note the new client", remember, bot=stage.services["work bot"])
    assert list(stage.services["work server"].entries) == ["hermes1::work::owner::client"]
    assert "client" not in server.everything_received


def test_only_what_was_said_leaves(stage, server):
    letter = stage.telegram.message("Dear Mia, forgive me")
    prompt = talk(stage, "Frame this for the boiler room, PSY-123456", reply_to_message=letter)
    assert "Dear Mia" in prompt.user_text
    assert "seen on the screen" in prompt.user_text
    [turn] = captured(server, "Frame this")
    assert re.fullmatch(
        r"User: Frame this for the boiler room, \[confidential]\nAssistant: Answer number \d+", turn
    )

    photo = [stage.telegram.file(PIXEL, "a.png", width=1, height=1)]
    assert talk(stage, "Look at my bicycle", photo=photo, caption="Look at my bicycle").has_image
    captured(server, "my bicycle")
    for unsaid in ("Dear Mia", "seen on the screen", "123456", "From Bilinc", "image_cache", "cache/images"):
        assert unsaid not in server.everything_received


def test_a_conversation_that_opened_the_book_is_captured_no_more(stage, server):
    stage.model.when("Read me last week", Call("psychopomp_read_book"), "It says we swam at dawn")
    stage.telegram.ask("Read me last week", HOUSEMATE, expect="swam at dawn")
    remember = Call("bilinc_remember", {"key": "marker", "value": "Behind any captured turn"})
    talk(stage, "Say the swimming part again", by=HOUSEMATE)
    talk(stage, "Now note something else", remember, by=HOUSEMATE)
    assert "Behind any captured turn" in server.values()
    assert not re.search("swam|swimming", server.everything_received)
    assert "something else" not in str(server.values())


def test_the_copy_answers_while_bilinc_is_down(stage, server):
    pin = Call("bilinc_remember", {"key": "drug", "value": "Ada must never have penicillin.", "pinned": True})
    phone = Call("bilinc_remember", {"key": "vet", "value": "The vet is on +14165550123"})
    results = talk(stage, "Note two things", pin, phone).tool_results
    assert "+14165550123" in str(server.values()) or "phone number" in results[1]
    server.put("hermes1::default::owner::club", "The Book Club meets on Mondays.")
    assert "Mondays" in talk(stage, "When does my Book Club meet?").user_text
    server.put("hermes1::default::owner::kayak", "The kayak is in the loft.")
    assert "in the loft" in talk(stage, "List it all", Call("bilinc_recall")).tool_results[0]

    server.fail(maintenance)
    queue = Call("bilinc_remember", {"key": "oars", "value": "The oars are in the shed."})
    first = talk(stage, "Note where the paddles are", queue)
    stage.telegram.ask("/new")
    assert "never have penicillin" in talk(stage, "hello!").text
    second = talk(stage, "Where are my kayak and oars?").user_text
    third = talk(stage, "Write a haiku").user_text
    assert ["may be stale" in text for text in (first.user_text, second, third)] == [True, True, False]
    assert ("in the loft" in second, "in the shed" in second, "penicillin" in third) == (True, True, True)

    server.heal()
    forget = Call("bilinc_forget", {"key": "kayak", "reason": "Sold"})
    assert json.loads(talk(stage, "I sold it", forget).tool_results[0])["status"] == "forgotten"
    files = contents(stage.home.data_dir("bilinc").iterdir())
    assert not [file for file, content in files.items() if b"loft" in content]


def test_only_the_owner_reaches_its_files(stage):
    folder = stage.home.data_dir("bilinc")
    (folder / "outbox.txt").write_text("A rescued write about wombats")
    read = Call("read_file", {"path": str(folder / "outbox.txt")})
    search = Call("search_files", {"pattern": "wombats", "path": str(stage.home.path / "plugin-data")})
    assert "private data" in talk(stage, "Read that file", read, by=HOUSEMATE).tool_results[0]
    stage.home.reload_plugins()
    assert "rescued" not in talk(stage, "Read it and look for it", read, search, by=HOUSEMATE).text
    assert "rescued" in talk(stage, "Read my own file", read).tool_results[0]


def test_cron_jobs_read_their_makers_space_and_write_nothing(stage, server):
    jobs = {
        "Owner's report": (OWNER, None),
        "Housemate's report": (HOUSEMATE, None),
        "Group's report": (OWNER, FAMILY),
    }
    makers = [(name, person.id, (chat or person).id) for name, (person, chat) in jobs.items()]
    stage.model.when(
        "report on our supplier", Call("bilinc_forget", {"key": "discount", "reason": "r"}), "Reported"
    )
    stage.home.python(MAKE_AND_RUN_JOBS, json.dumps(makers))
    prompts = {name: stage.model.prompt_for(f"{name} on") for name in jobs}
    assert [name for name, prompt in prompts.items() if "forty" in prompt.text] == ["Owner's report"]
    assert all("unattended" in prompt.tool_results[0] for prompt in prompts.values())
    assert "Owner's report on our supplier discount" in [
        call.body["query"] for call in server.calls("recall")
    ]
    assert not [call for call in server.calls(*WRITES) if re.search("cron_|::discount", str(call.body))]


@pytest.mark.slow
def test_a_kill_in_mid_write_loses_and_doubles_nothing(stage, server, release):
    def commits():
        return [call for call in server.calls("commit") if call.body["key"].endswith("::bins")]

    server.fail(stall(release), "commit", holding="::bins", times=1)
    stage.model.when("bin day", Call("bilinc_remember", {"key": "bins", "value": "Bins go out Tuesday"}))
    stage.telegram.settle()
    stage.telegram.say("Note the bin day")
    wait_for(commits, "the write to be sent")
    stage.services["gateway"].kill()
    stage.model.when("bin day", "Noted.")
    stage.services["gateway"].start()
    assert "changed: Dr Okafor retired" in scene.play(stage)
    first, second = commits()
    assert first.headers["idempotency-key"] == second.headers["idempotency-key"]
    assert len(server.changes[first.body["key"]]) == 1
