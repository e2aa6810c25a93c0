"""One real gateway on a real Matrix homeserver."""

import uuid
from types import SimpleNamespace

import psutil
import pytest
from support import SETTINGS, entries, entry, everything_in, hear, install, png, recording, vault_of

from shared.testing.synapse import use_matrix


@pytest.fixture(scope="module")
def matrix(module_stage, synapse):
    home, model = module_stage.home, module_stage.model
    mira, ben, leo, bot = map(synapse.register, ("Mira Öztürk", "Ben", "Leo", "Hermes the Bot"))
    direct, club = mira.create_room(bot), mira.create_room(bot, ben, leo, name="Книжный клуб")
    quiet, bridged = ben.create_room(bot), leo.create_room(bot)
    install(home, name_overrides={"users": {leo.id: "Uncle Leo"}})
    use_matrix(home, bot, direct, mira, ben)
    home.set("platforms.telegram.enabled", False)
    home.set("streaming", {"enabled": True, "edit_interval": 0.2})
    home.set("display.platforms.matrix.streaming", False)
    model.transcribe = hear
    gateway = module_stage.open(home.gateway())
    return SimpleNamespace(**locals(), vault=vault_of(home))


def send_voice(user, room, words):
    content = {"url": user.upload(recording(words), "audio/ogg"), "org.matrix.msc3245.voice": {}}
    info = {"mimetype": "audio/ogg", "duration": 12000}
    return user.say(room, "voice.ogg", msgtype="m.audio", info=info, **content), content["url"]


def test_a_direct_chat_is_named_after_the_peer(matrix):
    matrix.model.when("hello", "Hello, Mira.")
    sent = matrix.mira.say(matrix.direct, "hello")
    reply, question = entry(matrix.vault, "Hello, Mira."), entry(matrix.vault, id=sent)
    assert (question.sender, question.note.parent) == ("Mira Öztürk", matrix.vault / "matrix/Mira-Öztürk")
    assert (reply.sender, reply.kind, reply.fields["reply_to"]) == ("Hermes the Bot", "reply", sent)
    assert reply.id == matrix.mira.wait_for_message(matrix.direct, "Hello, Mira.")["event_id"]


def test_your_name_for_the_peer_wins(matrix):
    recorded = entry(matrix.vault, id=matrix.leo.say(matrix.bridged, "anyone there?"))
    assert (recorded.sender, recorded.note.parent.name) == ("Uncle Leo", "Uncle-Leo")


def test_unaddressed_lines_threads_edits_and_deletions(matrix):
    ben, club, vault = matrix.ben, matrix.club, matrix.vault
    first = ben.say(club, "Chapter 3")
    thread = {
        "rel_type": "m.thread",
        "event_id": first,
        "is_falling_back": True,
        "m.in_reply_to": {"event_id": first},
    }
    threaded = matrix.mira.say(club, "Too long", **{"m.relates_to": thread})
    replacement = {
        "m.new_content": {"msgtype": "m.text", "body": "Chapter 4"},
        "m.relates_to": {"rel_type": "m.replace", "event_id": first},
    }
    edit = entry(vault, id=ben.say(club, "* Chapter 4", **replacement))
    assert (edit.stage, edit.body, edit.fields["edits"]) == ("edited", "Chapter 4", first)

    reaction = {"m.relates_to": {"rel_type": "m.annotation", "event_id": first, "key": "👍"}}
    liked = ben.call("PUT", f"rooms/{club}/send/m.reaction/{uuid.uuid4().hex}", reaction)["event_id"]
    for target in (liked, first):
        ben.call("PUT", f"rooms/{club}/redact/{target}/{uuid.uuid4().hex}", {})
    assert entry(vault, stage="deleted").fields["deletes"] == first
    original = entry(vault, id=first)
    assert (original.sender, original.body, original.note.parent.name) == ("Ben", "Chapter 3", "Книжный-клуб")
    assert entry(vault, id=threaded).fields.keys() & {"thread", "reply_to"} == {"thread"}


def test_media_that_hermes_never_downloads(matrix):
    ben, club, vault = matrix.ben, matrix.club, matrix.vault
    refused, _ = send_voice(matrix.leo, club, "from a stranger")
    spoken, address = send_voice(ben, club, "see you there")
    url, info = ben.upload(png(1), "image/png"), {"mimetype": "image/png"}
    shown = ben.say(club, "the cover", msgtype="m.image", url=url, info=info, filename="cover.png")
    filed = ben.say(club, "notes.pdf", msgtype="m.file", url=ben.upload(b"%PDF", "application/pdf"))
    gone = ben.say(club, "gone.png", msgtype="m.image", url="mxc://localhost/gone")
    place = ben.say(club, "The library", msgtype="m.location", geo_uri="geo:52.52,13.405;u=10")

    heard = entry(vault, id=spoken)
    assert (heard.kind, heard.fields["mxc"], heard.fields["mime"]) == ("voice (0:12)", address, "audio/ogg")
    assert heard.body.endswith("> see you there")
    seen = entry(vault, id=shown)
    assert (seen.stage, seen.file, seen.body.split("\n")[0]) == ("described", png(1), "the cover")
    assert entry(vault, id=filed).file == b"%PDF"
    assert entry(vault, id=gone).stage == "describe_failed"
    assert entry(vault, id=place).body == "The library\nlatitude: 52.52\nlongitude: 13.405"
    assert "not copied or read" in entry(vault, id=refused).body
    assert "from a stranger" not in everything_in(vault)


def test_a_voice_note_that_wakes_the_agent_is_transcribed_once(matrix):
    matrix.model.when("which chapter", "The fourth.")
    spoken, _ = send_voice(matrix.mira, matrix.direct, "which chapter")
    entry(matrix.vault, "The fourth.")
    assert entry(matrix.vault, id=spoken).body.endswith("> which chapter")
    assert [upload.content for upload in matrix.model.recordings].count(recording("which chapter")) == 1


def test_a_voice_note_in_a_note_too_large_to_rewrite_is_continued(matrix, request):
    matrix.home.set(f"{SETTINGS}.max_rewrite_kb", 0)
    request.addfinalizer(lambda: matrix.home.set(f"{SETTINGS}.max_rewrite_kb", 1024))
    spoken, address = send_voice(matrix.ben, matrix.club, "a long day")
    continued, first = entry(matrix.vault, id=f"{spoken}:continued"), entry(matrix.vault, id=spoken)
    assert (continued.stage, continued.fields["continues"]) == ("transcribed", spoken)
    assert continued.file == recording("a long day")
    assert continued.body.endswith("> a long day")
    assert first.fields["mxc"] == address
    assert first.body.endswith("|continued below]]")


def test_a_streamed_reply(matrix):
    reply = " ".join(f"word{n}" for n in range(40))
    matrix.home.set("display.platforms.matrix.streaming", True)
    matrix.model.seconds_per_word = 0.05
    matrix.model.when("stream it", reply)
    matrix.ben.say(matrix.quiet, "stream it")
    entry(matrix.vault, "word39")
    assert [(each.body, each.stage) for each in entries(matrix.vault) if "word0" in each.body] == [
        (reply, "sent")
    ]


def test_a_letter_its_echo_and_a_quote_of_it_stay_out(matrix):
    mira, direct = matrix.mira, matrix.direct
    mira.ask(direct, f"/deliver matrix {direct}", expect="Delivered")
    letter = mira.wait_for_message(direct, "PRIVATE letter")["event_id"]
    answering = {"m.relates_to": {"m.in_reply_to": {"event_id": letter}}}
    answer = mira.say(direct, f"> <{matrix.bot.id}> PRIVATE letter\n\nThank you.", **answering)
    assert entry(matrix.vault, id=answer).body == "Thank you."
    amended = {
        "m.new_content": {"msgtype": "m.text", "body": f"> <{matrix.bot.id}> PRIVATE letter\n\nThanks."},
        "m.relates_to": {"rel_type": "m.replace", "event_id": answer},
    }
    assert entry(matrix.vault, id=mira.say(direct, "* Thanks.", **amended)).body == "Thanks."
    entry(matrix.vault, id=mira.say(direct, "> PRIVATE letter\n\nTruly.", **answering))
    mira.ask(matrix.club, "!recall that", expect="PRIVATE")
    entry(matrix.vault, "confidential", kind="notice")
    assert "PRIVATE" not in everything_in(matrix.vault)


def test_a_message_without_its_key_leaves_a_notice_in_its_place(matrix):
    ben, room = matrix.ben, matrix.quiet
    sealed = {"algorithm": "m.megolm.v1.aes-sha2", "ciphertext": "AwgA", "session_id": "s", "device_id": "D"}
    first = ben.say(room, "one")
    second = ben.call("PUT", f"rooms/{room}/send/m.room.encrypted/{uuid.uuid4().hex}", sealed)["event_id"]
    assert_recorded_once_in_order(matrix, [first, f"gap:{second}", ben.say(room, "three")])
    assert "could not be decrypted" in entry(matrix.vault, kind="gap").body


def assert_recorded_once_in_order(matrix, sent):
    entry(matrix.vault, id=sent[-1])
    assert [each.id for each in entries(matrix.vault) if each.id in sent] == sent


def test_what_is_sent_while_the_machine_sleeps_is_paged_back_to(matrix):
    process = psutil.Process(matrix.gateway.process.pid)
    process.suspend()
    try:
        sent = [matrix.ben.say(matrix.club, f"asleep {number}") for number in range(130)]
    finally:
        process.resume()
    assert_recorded_once_in_order(matrix, sent)


def test_what_is_sent_while_the_gateway_is_down_is_recorded_at_its_start(matrix):
    matrix.gateway.kill()
    unknown = matrix.mira.create_room(matrix.bot, matrix.ben, name="New room")
    first = matrix.ben.say(unknown, "in a room that the recorder has never seen")
    spoken, _ = send_voice(matrix.ben, matrix.club, "while you were out")
    sent = [spoken, *(matrix.ben.say(matrix.club, f"down {number}") for number in range(5))]
    matrix.gateway.start()
    assert_recorded_once_in_order(matrix, [*sent, matrix.ben.say(matrix.club, "back again")])
    assert entry(matrix.vault, id=spoken).body.endswith("> while you were out")
    assert entry(matrix.vault, id=first).note.parent.name == "New-room"
    recorded = [each.id for each in entries(matrix.vault)]
    assert len(recorded) == len(set(recorded))
    assert "PRIVATE" not in everything_in(matrix.vault)
    assert [each.kind for each in entries(matrix.vault)].count("gap") == 1  # That of the missing key.


def test_a_room_s_retention_and_a_bridge_s_timer_mark_messages(matrix):
    def is_marked(room, **content):
        return "disappears" in entry(matrix.vault, id=ben.say(room, "a line", **content)).fields

    ben, bridged = matrix.ben, "com.beeper.disappearing_timer"
    timer = {"type": "after_send", "timer": 60_000}
    for kind, state in {"m.room.retention": {"max_lifetime": 86_400_000}, bridged: timer}.items():
        room = ben.create_room(matrix.bot, matrix.leo, name=kind)
        assert not is_marked(room)
        ben.call("PUT", f"rooms/{room}/state/{kind}", state)
        assert is_marked(room)
        ben.call("PUT", f"rooms/{room}/state/{kind}", {})
        assert not is_marked(room)
    assert is_marked(room, **{bridged: timer})
