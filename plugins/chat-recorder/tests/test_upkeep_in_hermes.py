"""``doctor``, ``repair``, ``forget`` and the file guard, beside one real gateway."""

import json
import time
from types import SimpleNamespace

import pytest
from support import SETTINGS, entry, everything_in, hear, install, recording

from shared.testing.model import Call, echo_tool_result
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Group, Person

pytestmark = pytest.mark.slow

WITHOUT_A_NAME = """
from gateway.platforms.base import BasePlatformAdapter

def register(ctx):
    del BasePlatformAdapter._enqueue_text_event
    for name, member in list(vars(BasePlatformAdapter).items()):
        if "_enqueue_text_event" in getattr(getattr(member, "__code__", None), "co_names", ()):
            delattr(BasePlatformAdapter, name)
"""


@pytest.fixture(scope="module")
def live(module_stage):
    home, telegram, model = module_stage.home, module_stage.telegram, module_stage.model
    vault = home.root / "My vault"
    install(home, vault_root=str(vault), owners=["telegram:42"])
    home.use_telegram(telegram, OWNER, HOUSEMATE)
    home.set("platforms.telegram.extra.require_mention", True)
    module_stage.open(home.gateway())

    def run(*arguments, **options):
        return home.run("chat-recorder", *arguments, check=False, **options)

    return SimpleNamespace(home=home, telegram=telegram, model=model, vault=vault, run=run)


def test_the_doctor_finds_a_working_recorder_healthy(live):
    report = live.run("doctor")
    assert report.returncode == 0
    for words in ("telegram:42", "It records telegram through its adapter", "USER.md"):
        assert words in report.stdout


def test_misplaced_keys_a_missing_private_name_and_a_conflict_copy_are_named(live):
    home, config = live.home, (live.home.path / "config.yaml").read_text()
    note = entry(live.vault, id=live.telegram.say("in a copy", to=Group(-5, "Synced"))["message_id"]).note
    copy = note.with_name("2020-01-01.sync-conflict-1.md")
    copy.write_text(note.read_text())
    (plugin := home.path / "plugins/older").mkdir()
    (plugin / "plugin.yaml").write_text("name: older\n")
    (plugin / "__init__.py").write_text(WITHOUT_A_NAME)
    home.set("plugins.enabled", ["chat_recorder", "older"])
    home.set("plugins.entries.chat-recorder.settings.exclude_chats", ["Choir"])
    home.set(f"{SETTINGS}.exclude_rooms", ["Choir"])
    doctor, status = live.run("doctor", "--json"), live.run("status")
    (home.path / "config.yaml").write_text(config)
    copy.unlink()
    assert (doctor.returncode, status.returncode) == (1, 1)
    assert json.loads(doctor.stdout)
    for words in ("exclude_rooms", "plugins.entries.chat-recorder", "_enqueue_text_event", copy.name):
        assert words in doctor.stdout
        assert words in status.stdout
    assert "everything" not in status.stdout


def test_a_chat_is_excluded_by_its_folder_s_name(live):
    club = Group(-6, "Mum’s Club")
    folder = entry(live.vault, id=live.telegram.say("before", to=club)["message_id"]).note.parent
    live.home.set(f"{SETTINGS}.exclude_chats", [folder.name])
    live.telegram.say("a surprise", to=Group(club.id, "Renamed"))
    entry(live.vault, id=live.telegram.say("elsewhere", to=FAMILY)["message_id"])
    assert "surprise" not in everything_in(live.vault)


@pytest.mark.parametrize("tool", ["read_file", "search_files"])
def test_only_the_owner_s_file_tools_reach_the_vault(live, tool):
    note = entry(live.vault, id=live.telegram.say(f"heron {tool}", to=FAMILY)["message_id"]).note
    arguments = {"path": str(note)} if tool == "read_file" else {"pattern": "her.n", "path": str(live.vault)}
    for person in (HOUSEMATE, OWNER):
        asked = f"use {tool} for {person.name}"
        live.model.when(asked, Call(tool, arguments), lambda prompt: f"{asked}: {echo_tool_result(prompt)}")  # noqa: B023
        assert ("heron" in live.telegram.ask(asked, person, expect="for " + person.name)) == (person is OWNER)


def test_repair_downloads_and_transcribes_again(live):
    telegram, vault = live.telegram, live.vault
    live.model.transcribe = lambda _: None
    voice = telegram.file(recording("second try"), "note.ogg", duration=3)
    document = telegram.file(b"%PDF", "lease.pdf")
    telegram.lost_files.add(document["file_id"])
    spoken, filed = (telegram.say(to=FAMILY, **file) for file in ({"voice": voice}, {"document": document}))
    assert entry(vault, id=spoken["message_id"]).stage == "transcribe_failed"
    assert "download or io failure" in entry(vault, id=filed["message_id"]).body
    live.model.transcribe = hear
    telegram.lost_files.clear()
    assert "Repaired 2 of 2." in live.run("repair").stdout
    assert entry(vault, id=spoken["message_id"]).body.endswith("> second try")
    assert entry(vault, id=filed["message_id"]).file == b"%PDF"


def test_forget_beside_a_running_gateway(live):
    telegram, vault, ines = live.telegram, live.vault, Person(555, "Ines")
    said = telegram.say("quince jam", ines, FAMILY, date=int(time.time()) - 5)
    answer = telegram.say("lovely", to=FAMILY, reply_to_message=said, quote={"text": "quince", "position": 0})
    assert "quince" in entry(vault, id=answer["message_id"]).body
    assert "quince" in live.run("search", "jam").stdout
    housemate = {"HERMES_SESSION_PLATFORM": "telegram", "HERMES_SESSION_USER_ID": "43"}
    assert "owner" in live.run("forget", "--person", "ines", "--yes", env=housemate).stderr

    done = live.run("forget", "--person", "ines", stdin="y\n")
    assert "Forgot 1 message." in done.stdout
    telegram.deliver(message=said)
    entry(vault, id=telegram.say("carrying on", to=FAMILY)["message_id"])
    assert entry(vault, id=answer["message_id"]).body == "lovely"
    kept = everything_in(vault) + everything_in(live.home.data_dir("chat_recorder"))
    assert [word for word in ("quince", "Ines") if word in kept] == []
