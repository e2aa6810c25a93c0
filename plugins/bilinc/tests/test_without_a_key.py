"""A fresh Hermes with no account, in a real gateway that the owner shares with a housemate."""

import json
import zipfile

import pytest

from shared.testing.files import contents
from shared.testing.model import Call
from shared.testing.scenes import bilinc as scene
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER


@pytest.fixture(scope="module")
def stage(module_stage):
    stage, home = module_stage, module_stage.home
    home.use_telegram(stage.telegram, OWNER, HOUSEMATE)
    home.add_plugin("bilinc")
    for key, value in {"plugins.enabled": [], "memory.provider": "", "memory.nudge_interval": 0}.items():
        home.set(key, value)
    home.set("skills.creation_nudge_interval", 0)
    home.set("approvals.destructive_slash_confirm", False)
    assert "live on this machine" in home.run("memory", "setup", "bilinc").stdout
    stage.services["gateway"] = stage.open(home.gateway())
    return stage


def talk(stage, words, *steps, by=OWNER, to=None):
    reply = f"Answer number {len(stage.model.prompts)}"
    stage.model.when(words, *steps, reply)
    stage.telegram.ask(words, by, to, expect=reply)
    return stage.model.prompt_for(words)


def remember(key, value, **more):
    return Call("bilinc_remember", {"key": key, "value": value, **more})


def on_disk(stage, word):
    return [
        file.name
        for file, content in contents(stage.home.data_dir("bilinc").iterdir()).items()
        if word in content
    ]


def test_a_pin_from_before_there_was_an_owner_stays_theirs(stage):
    assert "0 memories" in stage.telegram.ask("/bilinc")
    assert not stage.model.prompts
    talk(stage, "Never forget this", remember("allergy", "Ada must never have penicillin.", pinned=True))
    stage.home.set("plugins.owners", ["telegram:42"])
    stage.telegram.ask("/new")
    assert "penicillin" in talk(stage, "Write a haiku").user_text
    assert "penicillin" not in talk(stage, "Write a limerick", by=HOUSEMATE).text
    assert "penicillin" in stage.home.run("bilinc", "list").stdout


def test_it_remembers_corrects_and_recalls_across_a_kill(stage):
    stage.home.set("plugins.owners", ["telegram:42"])
    assert "changed: Dr Okafor retired" in scene.play(stage)
    stage.telegram.settle()
    stage.services["gateway"].kill()
    stage.services["gateway"].start()
    assert "Dr Okafor retired" in stage.telegram.ask("/bilinc history Dentist")
    stage.telegram.ask("/new")
    assert "Dr Lindqvist" in talk(stage, "Who can help with this awful toothache tonight?").user_text
    assert "Dr Okafor" in stage.telegram.ask("/bilinc restore dentist")
    assert stage.home.run("bilinc", "doctor", check=False).returncode == 0


def test_each_person_sees_their_own_and_the_households(stage):
    ask = stage.telegram.ask
    scene.encore(stage)
    talk(stage, "Note my locker", remember("locker_code", "Ben's locker is number 12."), by=HOUSEMATE)
    assert "on Tuesday" in talk(stage, "When do the bins go out?", by=HOUSEMATE).user_text
    listed = ask("/bilinc list", HOUSEMATE)
    assert ["bins" in listed, "locker" in listed, "2 memories" in listed] == [True] * 3
    assert "No memory matches" in ask("/bilinc search locker")
    assert "no memory with this key" in ask("/bilinc forget hermes1::local::owner::dentist", HOUSEMATE)
    assert "Pinned" in ask("/bilinc pin Locker code", HOUSEMATE)

    assert "0 memories" in ask("/bilinc list", OWNER, FAMILY)
    assert "Only this Hermes's owner" in ask("/bilinc join", HOUSEMATE, FAMILY)
    ask("/bilinc join", OWNER, FAMILY)
    assert "on Tuesday" in talk(stage, "Which day is it for the bins?", by=HOUSEMATE, to=FAMILY).user_text
    ask("/bilinc leave", OWNER, FAMILY)
    assert "0 memories" in ask("/bilinc list", OWNER, FAMILY)


@pytest.mark.parametrize("way", ["tool", "/bilinc", "/forget"])
def test_a_forgotten_memory_is_in_no_file_and_no_request(stage, way):
    drug = {"tool": "sertraline", "/bilinc": "quetiapine", "/forget": "lamotrigine"}[way]
    talk(stage, f"Note my tablets, way {way}", remember("tablets", f"Ada takes {drug} every morning."))
    stage.telegram.ask("/new")
    assert drug in talk(stage, f"Which are my tablets, for {way}?").user_text
    if way == "tool":
        talk(stage, "Forget those", Call("bilinc_forget", {"key": "tablets"}))
    elif way == "/bilinc":
        stage.telegram.ask("/bilinc forget tablets", expect="Forgotten")
    else:
        assert "bilinc" in stage.telegram.ask(f"/forget {drug}")
        stage.telegram.ask("/forget yes", expect="Removed")
    assert drug not in talk(stage, f"What else is new, after {way}?").text
    assert on_disk(stage, drug[1:8].encode()) == []


@pytest.mark.slow
def test_to_bilinc_and_back_with_nothing_lost(stage, server):
    home = stage.home

    def everything():
        found = json.loads(home.run("bilinc", "export", "--all", "--history").stdout)["memories"]
        return {memory["key"]: memory for memory in found}

    home.set("plugins.owners", ["telegram:42"])
    talk(stage, "Note my bicycle", remember("bicycle", "Ada's bicycle is green."))
    before = everything()
    home.set_secrets(BILINC_API_KEY=server.key, BILINC_BASE_URL=server.url)
    stage.telegram.ask("/new")
    assert "is green" in talk(stage, "What colour is my bicycle?").user_text
    assert server.received == []
    declined = home.run("bilinc", "connect", stdin="n\n", check=False)
    assert (declined.returncode, "costs one credit" in declined.stdout, server.entries) == (1, True, {})

    home.run("bilinc", "connect", "--yes")
    assert len(server.entries) == len(before)
    stage.services["gateway"].stop()
    stage.services["gateway"].start()
    talk(stage, "I take sertraline, and note my kayak", remember("kayak", "The kayak is in the loft."))
    assert ("in the loft" in str(server.values()), "sertraline" in server.everything_received) == (
        True,
        False,
    )

    home.run("bilinc", "disconnect")
    server.received.clear()
    after = everything()
    assert after.pop("hermes1::local::owner::kayak")
    assert after == before
    assert "in the loft" in stage.telegram.ask("/bilinc search kayak")
    assert server.received == []


@pytest.mark.slow
def test_hermes_backup_takes_the_file(stage):
    talk(stage, "Note my optician", remember("optician", "The optician is Dr Vasquez."))
    stage.home.run("backup", "-o", "backup.zip")
    with zipfile.ZipFile(stage.home.root / "backup.zip") as backup:
        assert b"Vasquez" in backup.read("plugin-data/bilinc/memories.db")
        assert "plugin-data/bilinc/profile.json" in backup.namelist()
