"""Real gateways set up in other ways: killed, with two profiles, with hooks alone, isolated, and on IRC."""

import shutil
import socket
import threading
from contextlib import closing
from pathlib import Path

import pytest
from support import SETTINGS, entries, entry, everything_in, hear, install, png, recording, vault_of

from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, OWNER, Telegram

OLD_VAULT = Path(__file__).parents[1] / "old-vault/group"


def voice(telegram, words):
    return telegram.file(recording(words), "note.ogg", duration=3)


@pytest.mark.slow
def test_an_old_vault_a_failing_disk_and_a_kill_during_a_transcription(home, model, telegram):
    vault = shutil.copytree(OLD_VAULT, home.root / "My vault")
    before = {note: note.read_bytes() for note in vault.rglob("*.md")}
    install(home)
    home.set("plugins.chat_recorder", {"vault_root": "~/My vault", "timezone": "UTC", "bot_name": "Hermes"})
    home.set_secrets(TRANSCRIPT_TZ="europe/berlin")
    home.set("platforms.telegram.extra.require_mention", True)
    killed = threading.Event()
    model.transcribe = lambda upload: killed.wait(90) and hear(upload)

    with home.gateway() as gateway:
        blocker = vault / "telegram/Ada"
        blocker.parent.rename(home.root / "away")
        blocker.parent.write_text("not a folder")
        held = telegram.say("despite the disk", to=FAMILY, date=1773567000, message_id=900)
        wait_for(lambda: "chat vault is not working" in home.log(), "the outage")
        wait_for(lambda: "1 waiting" in home.run("chat-recorder", "status", check=False).stdout, "its report")
        blocker.parent.unlink()
        (home.root / "away").rename(blocker.parent)
        recorded = entry(vault, "despite the disk")
        assert (recorded.note, recorded.clock) == (vault / "telegram/Family-Chat/2026-03-15.md", "10:30")

        spoken = telegram.say(to=FAMILY, voice=voice(telegram, "finish me later"))
        wait_for(lambda: model.recordings, "the transcription to start")
        gateway.kill()
        killed.set()
        for copy in vault.rglob("attachments/*"):
            copy.unlink()  # As if the kill had come before the download.
        gateway.start()
        finished = entry(vault, id=spoken["message_id"])
        assert (finished.stage, finished.file) == ("transcribed", recording("finish me later"))
        assert finished.body.endswith("> finish me later")

        telegram.deliver(message=held)
        telegram.say("back again", to=type(FAMILY)(FAMILY.id, "Renamed"))
        assert entry(vault, "back again").note.parent == recorded.note.parent
        assert entry(vault, "despite the disk") == recorded
        report = home.run("chat-recorder", "status").stdout
        assert "Messages   22 received, 2 replies" in report
        assert "telegram/Family-Chat/2026-03-14.md: message 105, transcribe_failed" in report
    assert all(note.read_bytes().startswith(text) for note, text in before.items())
    assert (home.path / "logs/errors.log").read_text().count("chat vault is not working") == 1


def test_a_vault_that_only_appends_is_continued_after_a_kill(home, model, telegram):
    install(home, max_rewrite_kb=0)
    home.set("platforms.telegram.extra.require_mention", True)
    vault, killed = vault_of(home), threading.Event()
    model.transcribe = lambda upload: killed.wait(90) and hear(upload)

    with home.gateway() as gateway:
        spoken = str(telegram.say(to=FAMILY, voice=voice(telegram, "finish me later"))["message_id"])
        wait_for(lambda: model.recordings, "the transcription to start")
        telegram.say("meanwhile", to=FAMILY)
        note = entry(vault, "meanwhile").note
        gateway.kill()
        before = note.read_bytes()
        killed.set()
        gateway.start()
        continued = entry(vault, id=f"{spoken}:continued")
    assert (continued.stage, continued.fields["continues"]) == ("transcribed", spoken)
    assert continued.file == recording("finish me later")
    assert continued.body.endswith("> finish me later")
    assert note.read_bytes().startswith(before)


def test_two_profiles_keep_two_vaults_and_one_uses_hooks_alone(stage, home, model, telegram):
    other, other_telegram = home.profile("work"), stage.open(Telegram(7001, "work_bot"))
    other.use_model(model)
    other.use_telegram(other_telegram)
    install(home, capture="hooks")
    install(other)
    model.transcribe = hear
    model.when("at home", "Reply at home.")
    model.when("at work", "Reply at work.")
    with home.gateway():
        wait_for(
            lambda: "True" in telegram.ask("/imported openai.resources.audio", expect="imported"),
            "the speech client, before any voice note",
        )
        other_telegram.ask(voice=voice(other_telegram, "spoken at work"), expect="Reply at work")
        assert entry(vault_of(other), "> spoken at work").stage == "transcribed"
        assert entry(vault_of(other), "Reply at work.").kind == "reply"
        assert telegram.ask("/wrappers telegram", expect="wrappers").startswith("wrappers 0")
        _check_hooks(vault_of(home), model, telegram)
        assert "telegram: hooks only" in home.run("chat-recorder", "status").stdout
    assert "at work" not in everything_in(vault_of(home))
    assert "at home" not in everything_in(vault_of(other))


def test_under_isolation(home, model, telegram):
    if not (home.host.site_packages / "hermes_cli/plugin_isolation.py").exists():
        pytest.skip("this Hermes has no plugin isolation")
    home.add_plugin("chat-recorder")
    home.set("plugins.isolation", "host")
    model.transcribe = hear
    model.when("at home", "Reply at home.")
    with home.gateway():
        telegram.ask(voice=voice(telegram, "from someone"), expect="Noted")
        assert "not copied or read" in entry(vault_of(home), kind="voice").body
        home.set(f"{SETTINGS}.process_unauthorized_media", True)
        _check_hooks(vault_of(home), model, telegram)
    assert "Under plugins.isolation: host, chat-recorder" in home.log()


def _check_hooks(vault, model, telegram):
    telegram.settle()
    heard = len(model.recordings)
    quoted = telegram.message('"PRIVATE quote"\n\n"PRIVATE too"')
    spoken = telegram.say(
        voice=voice(telegram, 'said "at home"'), caption='"a caption"', reply_to_message=quoted
    )
    reply = entry(vault, "Reply at home.")
    assert (reply.note.parent.name, reply.fields["reply_to"]) == (OWNER.name, str(spoken["message_id"]))
    assert entry(vault, id=spoken["message_id"]).body.endswith('\n\n> said "at home"')
    assert len(model.recordings) == heard + 1

    model.when("red bicycle", "A fine bicycle.")
    shown = telegram.say(to=FAMILY, photo=[telegram.file(png(1), "photo.png", width=1, height=1)])
    assert entry(vault, "A fine bicycle.").note.parent.name == "Family-Chat"
    assert entry(vault, id=shown["message_id"]).body.endswith("A red bicycle against a wall.")
    assert len(model.images) == 1

    model.when("at five", "Five it is.")
    model.when("at six", "Six it is.")
    telegram.settle()
    first = telegram.say("at five")
    entry(vault, "Five it is.")
    telegram.settle()
    telegram.deliver(edited_message=first | {"text": "at six", "edit_date": first["date"] + 1})
    entry(vault, "Six it is.")
    assert entry(vault, "at six").fields["edits"] == entry(vault, "at five").id
    assert "PRIVATE" not in everything_in(vault)


def test_irc_which_has_no_native_client_and_no_message_ids(home, model):
    install(home)
    home.set("platforms.telegram.enabled", False)
    model.when("first line", "Both heard.")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(90)
        home.set_secrets(
            IRC_SERVER="127.0.0.1",
            IRC_PORT=str(server.getsockname()[1]),
            IRC_USE_TLS="false",
            IRC_NICKNAME="hermes",
            IRC_CHANNEL="#garden",
            IRC_ALLOWED_USERS="ada",
        )
        clients = []

        def welcome():
            client = server.accept()[0]
            client.sendall(b":server 001 hermes :Welcome\r\n")
            clients.append(client)

        threading.Thread(target=welcome, daemon=True).start()
        with home.gateway(), closing(clients[0]) as client:
            client.sendall(b":ada!a@h PRIVMSG #garden :hermes: first line\r\n")
            reply = entry(vault_of(home), "Both heard.")
            assert (reply.kind, reply.note.parent) == ("reply", vault_of(home) / "irc/garden")
            client.sendall(
                b":ada!a@h PRIVMSG #garden :hermes: again\r\n" * 5 + b":ada!a@h PRIVMSG hermes :end\r\n"
            )
            assert entry(vault_of(home), "end", sender="ada").note.parent.name == "ada"
            assert [each.stage for each in entries(vault_of(home)) if each.body == "again"] == [
                "received"
            ] * 5

            model.when("reconnected", "Still here.")
            client.close()
            welcome()
            with closing(clients[1]) as client:
                client.sendall(b":ada!a@h PRIVMSG #garden :hermes: reconnected\r\n")
                assert entry(vault_of(home), "Still here.").note.parent == reply.note.parent
