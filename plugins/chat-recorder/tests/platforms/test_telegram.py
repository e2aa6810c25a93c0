"""One real gateway on Telegram, with the default capture."""

import threading

import pytest
from support import SETTINGS, entries, entry, everything_in, hear, install, png, recording, vault_of

from shared.testing.scenes import chat_recorder as scene
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, STRANGER, Group

SAVE_FORM = """
import sys
from hermes_cli.plugins_settings import save_plugin_settings
save_plugin_settings("chat_recorder", sys.argv[1], {"exclude_chats": ["telegram:-555"], "timezone": ""})
"""


@pytest.fixture(scope="module")
def stage(module_stage):
    home = module_stage.home
    install(home)
    scene.prepare(module_stage)
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    home.set("platforms.telegram.extra.require_mention", True)
    home.set("platforms.telegram.extra.unauthorized_dm_behavior", "pair")
    home.set("quick_commands.r", {"type": "alias", "target": "/recall"})
    home.set("plugins.chat_recorder.timezone", "Asia/Tokyo")
    home.set("streaming", {"enabled": True, "transport": "auto", "edit_interval": 0.2})
    home.set("display.platforms.telegram.streaming", False)
    module_stage.model.transcribe = hear
    module_stage.open(home.gateway())
    return module_stage


@pytest.fixture
def vault(home, telegram):
    telegram.settle()
    return vault_of(home)


def voice(telegram, words):
    return telegram.file(recording(words), "note.ogg", duration=72, mime_type="audio/ogg")


def photo(telegram, shade):
    return [telegram.file(png(shade), "photo.png", width=1, height=1)]


def times_heard(model, words):
    return sum(upload.content == recording(words) for upload in model.recordings)


def test_the_scene(stage):
    assert "> The train gets in" in scene.play(stage)


def test_a_question_and_its_reply(vault, model, telegram):
    model.when("the bins", "Tuesday.")
    asked = telegram.say("When are the bins?", date=1773479640)
    question, reply = entry(vault, id=asked["message_id"]), entry(vault, "Tuesday.")
    assert (question.clock, question.sender, question.kind, question.stage) == (
        "18:14",
        "Ada",
        "text",
        "received",
    )
    assert question.note == vault / "telegram/Ada/2026-03-14.md"
    assert (reply.sender, reply.kind, reply.stage) == ("Hermes", "reply", "sent")
    assert (reply.fields["reply_to"], reply.note.parent) == (question.id, question.note.parent)


def test_a_command_and_its_output_which_is_not_the_agents(vault, telegram):
    asked = telegram.say("/wrappers telegram")
    assert entry(vault, id=asked["message_id"]).body == "/wrappers telegram"
    assert entry(vault, "wrappers 1").kind == "notice"


def test_rapid_messages_and_those_sent_while_the_agent_is_busy(vault, model, telegram):
    release = threading.Event()
    model.when("think hard", lambda _: release.wait(60) and "Thought.")
    said = [telegram.say("think hard"), telegram.say("about this")]
    model.prompt_for("think hard")
    said += [telegram.say("and this"), telegram.say(voice=voice(telegram, "and spoken this"))]
    assert "> and spoken this" in entry(vault, id=said[3]["message_id"]).body
    release.set()
    bodies = [entry(vault, id=each["message_id"]).body for each in said[:3]]
    assert bodies == ["think hard", "about this", "and this"]
    model.prompt_for("and spoken this")
    assert times_heard(model, "and spoken this") == 1
    telegram.ask("/stop")


def test_each_queued_message_gets_its_own_reply(vault, model, telegram):
    release = threading.Event()
    model.when("the first job", lambda _: release.wait(60) and "First done.")
    model.when("the second job", "Second done.")
    first = telegram.say("the first job")
    model.prompt_for("the first job")
    since = len(telegram.sent)
    second = telegram.say("/queue the second job")
    telegram.wait_for_message(OWNER, since=since)
    release.set()
    assert entry(vault, "First done.").fields["reply_to"] == str(first["message_id"])
    assert entry(vault, "Second done.").fields["reply_to"] == str(second["message_id"])


def test_a_background_task_s_result_is_the_agents(vault, model, telegram):
    release = threading.Event()
    model.when("count the sheep", lambda _: release.wait(60) and "Twelve sheep.")
    telegram.ask("/bg count the sheep")
    assert entry(vault, id=telegram.sent[-1].message_id).kind == "notice"
    release.set()
    assert entry(vault, "Twelve sheep.").kind == "reply"


def test_unaddressed_group_lines_with_their_media(vault, model, telegram):
    model.describe = lambda _: "A chalkboard. Context: a bakery.\nTEXT:\nRye 4.20"
    prompts = len(model.prompts)
    line = telegram.say("just chatting", HOUSEMATE, FAMILY, is_topic_message=True, message_thread_id=77)
    spoken = telegram.say("", HOUSEMATE, FAMILY, voice=voice(telegram, "on my way"), reply_to_message=line)
    shown = telegram.say("", HOUSEMATE, FAMILY, photo=photo(telegram, 1), caption="prices")
    recorded = entry(vault, id=line["message_id"])
    assert (recorded.note.parent.name, recorded.sender, recorded.fields["thread"]) == (
        "Family-Chat",
        "Ben",
        "77",
    )
    heard = entry(vault, id=spoken["message_id"])
    assert (heard.kind, heard.stage, heard.fields["reply_to"]) == ("voice (1:12)", "transcribed", recorded.id)
    assert heard.body.endswith("> on my way")
    assert heard.file == recording("on my way")
    seen = entry(vault, id=shown["message_id"])
    assert seen.body.startswith("prices\n\n![")
    assert seen.body.endswith("A chalkboard. Context: a bakery.\n\n**text:**\nRye 4.20")
    assert len(model.prompts) == prompts


def test_an_album_is_described_once_and_each_photo_gets_its_own_words(vault, model, telegram):
    images, numbers = len(model.images), iter(range(3))
    model.describe = lambda _: f"Holiday picture {next(numbers)}."
    model.when("our holiday", "Lovely.")
    album = [
        telegram.say(
            photo=photo(telegram, 10 + n), media_group_id="9", **({} if n else {"caption": "our holiday"})
        )
        for n in range(3)
    ]
    entry(vault, "Lovely.")
    for n, item in enumerate(album):
        seen = entry(vault, id=item["message_id"])
        assert (seen.stage, seen.fields["album"], seen.file) == ("described", "9", png(10 + n))
        assert seen.body.endswith(f"Holiday picture {n}.")
    assert len(model.images) == images + 3
    assert model.prompt_for("our holiday").user_text.count("Holiday picture 1.") == 1


def test_in_a_note_too_large_to_rewrite_the_words_are_appended(vault, home, model, telegram):
    model.when("the long day", "It was.")
    home.set(f"{SETTINGS}.max_rewrite_kb", 0)
    try:
        sent = telegram.say(voice=voice(telegram, "the long day"))
        heard = entry(vault, id=f"{sent['message_id']}:continued")
    finally:
        home.set(f"{SETTINGS}.max_rewrite_kb", None)
    assert (heard.kind, heard.stage, heard.file) == ("voice (1:12)", "transcribed", recording("the long day"))
    assert heard.body.endswith("> the long day")
    assert entry(vault, id=heard.fields["continues"]).body.endswith("|continued below]]")
    assert entry(vault, "It was.").fields["reply_to"] == heard.fields["continues"]
    assert times_heard(model, "the long day") == 1


def test_a_photo_that_goes_straight_to_the_model_is_described_by_the_recorder(vault, home, model, telegram):
    images = len(model.images)
    model.describe = lambda _: "A green door."
    model.when("this door", "Knock.")
    home.set("model.supports_vision", True)
    sent = telegram.say(photo=photo(telegram, 15), caption="this door")
    entry(vault, "Knock.")
    home.set("model.supports_vision", None)
    assert model.prompt_for("this door").has_image
    assert entry(vault, id=sent["message_id"]).body.endswith("A green door.")
    assert len(model.images) == images + 1


def test_a_failed_turn_s_error_is_not_the_agents(vault, model, telegram):
    model.when("break down", lambda _: None)
    asked = str(telegram.say("break down")["message_id"])
    answers = wait_for(lambda: [e for e in entries(vault) if e.fields.get("reply_to") == asked], "the error")
    assert answers[0].kind == "notice"
    telegram.ask("/stop")


def test_a_sticker_is_described_once(vault, model, telegram):
    images = len(model.images)
    model.describe = lambda _: "A cat waving."
    model.when("cat waving", "Hello, cat.")
    shape = {"width": 1, "height": 1, "type": "regular", "is_animated": False, "is_video": False}
    sent = telegram.say(sticker=telegram.file(png(20), "s.webp", emoji="🐱", **shape))
    entry(vault, "Hello, cat.")
    seen = entry(vault, id=sent["message_id"])
    assert (seen.kind, seen.stage, seen.body[0]) == ("image", "described", "🐱")
    assert seen.body.endswith("A cat waving.")
    assert len(model.images) == images + 1


@pytest.mark.parametrize("chat", [None, FAMILY], ids=["by Hermes", "by the recorder"])
def test_a_failed_transcription(vault, telegram, chat):
    sent = telegram.say(to=chat, voice=voice(telegram, "static"))
    failed = entry(vault, id=sent["message_id"])
    assert (failed.stage, failed.file) == ("transcribe_failed", recording("static"))
    assert "(transcription failed: " in failed.body
    if not chat:
        wait_for(lambda: [e for e in entries(vault) if e.fields.get("reply_to") == failed.id], "the reply")


def test_files_videos_places_and_contacts(vault, telegram):
    def recorded(**fields):
        return entry(vault, id=telegram.say(to=FAMILY, **fields)["message_id"])

    lease = recorded(
        document=telegram.file(b"%PDF", "My lease.pdf", mime_type="application/pdf"), caption="signed"
    )
    assert (lease.kind, lease.stage, lease.file) == ("file", "recorded", b"%PDF")
    assert lease.body.startswith("signed\n\n![My lease.pdf](attachments/")
    video = recorded(video=telegram.file(b"film", "a.mp4", width=1, height=1, duration=2))
    assert (video.kind, video.file) == ("video", b"film")
    huge = recorded(document=telegram.file(b"", "huge.zip", file_size=2**30))
    assert huge.body == "(not copied: larger than max_attachment_mb)"
    place = recorded(location={"latitude": 52.52, "longitude": 13.405})
    assert (place.kind, place.body) == ("location", "latitude: 52.52\nlongitude: 13.405")
    assert (
        recorded(contact={"phone_number": "+15550100", "first_name": "Oma"}).body == "Contact: Oma +15550100"
    )
    assert recorded(story={"chat": FAMILY.chat, "id": 4}).body == "(story)"


def test_an_edit_keeps_both_versions_and_redelivery_changes_nothing(vault, telegram):
    first = telegram.say("at five \ud83d", to=FAMILY)
    edit = first | {"text": "at six", "edit_date": first["date"] + 5}
    for _ in range(2):
        telegram.deliver(edited_message=edit)
        telegram.deliver(message=first)
    entry(vault, id=telegram.say("done", to=FAMILY)["message_id"])
    assert entry(vault, "at five").body == "at five \ufffd"
    changed = entry(vault, "at six")
    assert (changed.stage, changed.fields["edits"]) == ("edited", str(first["message_id"]))


def test_a_replaced_photo_is_copied_once_and_only_the_last_is_exported(vault, home, telegram):
    def edit(message, seconds, **fields):
        telegram.deliver(edited_message=message | fields | {"edit_date": message["date"] + seconds})

    album, right = Group(-77, "Album"), photo(telegram, 72)
    first = telegram.say(to=album, photo=photo(telegram, 71), caption="Our tent")
    edit(first, 1, caption="Our new tent")
    edit(first, 2, caption="Our new tent", photo=right)
    edit(first, 3, caption="Our best tent", photo=right)
    letter = telegram.say(to=album, photo=photo(telegram, 73), caption="/psychopomp attach 1")
    edit(letter, 1, caption="for you")
    entry(vault, id=telegram.say("done", to=album)["message_id"])
    folder = vault / "telegram/Album"
    shown = [entry(folder, id=each.id) for each in entries(folder) if each.kind == "image"]
    assert [each.file for each in shown if "attachments/" in each.body] == [png(71), png(72)]
    home.run("chat-recorder", "export", str(site := home.root / "album"), "--chat", "Album")
    assert [file.read_bytes() for file in site.rglob("files/*")] == [png(72)]
    assert "Our best tent" in everything_in(site)


def test_a_stranger_is_recorded_without_their_media_or_pairing_code(vault, home, model, telegram):
    sent = telegram.say(by=STRANGER, voice=voice(telegram, "let me in"), caption="hello?")
    refusal = telegram.wait_for_message(STRANGER)
    recorded = entry(vault, id=sent["message_id"])
    assert recorded.body.startswith("hello?\n\n(not copied or read")
    notice = entry(vault, id=refusal.message_id)
    assert (notice.kind, notice.body) == ("notice", "\\[confidential]")
    assert times_heard(model, "let me in") == 0
    assert not (recorded.note.parent / "attachments").exists()


def test_sent_files(vault, home, model, telegram):
    (home.root / "plan.pdf").write_bytes(b"%PDF-plan")
    (home.root / "map.png").write_bytes(png(30))
    model.when("the plan", f"Here you are. MEDIA:{home.root / 'plan.pdf'} MEDIA:{home.root / 'map.png'}")
    asked = telegram.say("send the plan")
    document, image = entry(vault, "[plan.pdf]"), entry(vault, "[map.png]")
    assert (document.kind, document.file, image.file) == ("reply", b"%PDF-plan", png(30))
    assert document.fields["reply_to"] == str(asked["message_id"])
    assert entry(vault, "Here you are.").body == "Here you are."


@pytest.mark.parametrize(
    ("chat", "words"), [(FAMILY, 40), (FAMILY, 700), (None, 41)], ids=["edits", "overflow", "drafts"]
)
def test_a_streamed_reply_is_recorded_once_as_it_ends(vault, home, model, telegram, chat, words):
    """A group's reply streams by edits, and overflows if it is long. A private chat's streams by drafts."""
    reply = " ".join(f"w{words}x{n}" for n in range(words))
    home.set("display.platforms.telegram.streaming", True)
    model.seconds_per_word = 1.5 / words
    model.when("stream it", reply)
    try:
        asked = telegram.say("@hermes_test_bot stream it", to=chat)
        entry(vault, reply.split()[-1])
        telegram.ask("/wrappers telegram", expect="wrappers")
    finally:
        model.seconds_per_word = 0
        home.set("display.platforms.telegram.streaming", False)
    parts = [each for each in entries(vault) if f"w{words}x" in each.body]
    assert "".join(part.body for part in parts).replace(" ", "") == reply.replace(" ", "")
    assert {(part.kind, part.stage) for part in parts} == {("reply", "sent")}
    assert parts[0].fields["reply_to"] == str(asked["message_id"])
    assert any(sent.earlier_texts for sent in telegram.sent if f"w{words}x" in sent.text) == bool(chat)


def test_private_things_stay_out(vault, model, telegram):
    for command in ("/recall what", "/r what"):
        telegram.ask(command, expect="PRIVATE")
        assert entry(vault, id=telegram.sent[-1].message_id).body == "\\[confidential]"
    telegram.ask(f"/deliver telegram {OWNER.id}", expect="Delivered")
    letter = next(sent for sent in telegram.sent if "PRIVATE letter" in sent.text)
    quoted = telegram.message(letter.text) | {"message_id": letter.message_id, "from": telegram.bot}
    forwarded = {"type": "user", "date": 1, "sender_user": telegram.bot}
    telegram.say(letter.text, to=FAMILY, forward_origin=forwarded)
    telegram.say("/psychopomp seal " + "PRIVATE " * 500, to=FAMILY, entities=[])
    telegram.say("PRIVATE, the rest of it", to=FAMILY)
    telegram.say(to=FAMILY, caption="/psychopomp seal", document=telegram.file(b"PRIVATE", "letter.txt"))
    model.when("thank you", "Your code was PSY-123456.")
    telegram.ask("thank you, psy 123 456", expect="Your code", reply_to_message=quoted)
    assert entry(vault, "thank you").body == "thank you, \\[confidential]"
    assert entry(vault, "Your code").body == "Your code was \\[confidential]."
    assert "PRIVATE screen text" in model.prompt_for("thank you").user_text
    assert "PRIVATE" not in everything_in(vault)


def test_a_chat_is_excluded_from_the_settings_form_without_a_restart(vault, home, telegram):
    home.python(SAVE_FORM, str(home.path / "plugins/chat_recorder"))
    telegram.ask("@hermes_test_bot a surprise party", to=Group(-555, "Surprise"))
    entry(vault, id=telegram.say("nothing to see", to=FAMILY)["message_id"])
    assert "surprise" not in everything_in(vault).lower()


def test_status(vault, home):
    report = home.run("chat-recorder", "status").stdout
    assert f"Vault      {vault}\nTime zone  Asia/Tokyo\n" in report
    assert "telegram: everything" in report


def test_a_reload_leaves_one_wrapper_and_one_set_of_threads(vault, home, telegram):
    before = telegram.ask("/wrappers telegram", expect="wrappers")
    home.reload_plugins()
    wait_for(
        lambda: (home.path / "logs/agent.log").read_text().count("from plugin 'neighbour'") == 2, "rewiring"
    )
    assert telegram.ask("/wrappers telegram", expect="wrappers") == before == "wrappers 1 threads 2"
    assert entry(vault, id=telegram.sent[-1].message_id).kind == "notice"
    assert entry(vault, id=telegram.say("still here", to=FAMILY)["message_id"]).body == "still here"
    assert "chat-recorder" not in (home.path / "logs/errors.log").read_text()
    assert "hermes_recorder" not in (home.path / "logs/errors.log").read_text()
