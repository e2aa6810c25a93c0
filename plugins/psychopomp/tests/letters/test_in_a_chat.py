"""Files and long letters in a real gateway, on Telegram. The tests share the gateway and run in order."""

import time
from pathlib import Path

import pillow_heif
import pytest
from kit_reader import code_on, parts_of, readable
from samples import WILL, heic, photo, voice
from world import LEO, files_holding, prepare

from hermes_psychopomp.actions.decoder import decoder
from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage.profile import Profile
from shared.testing.servers import Response, StandIn, wait_for
from shared.testing.telegram import OWNER, Person

pytestmark = pytest.mark.slow
RAJ = Person(93, "Raj")


@pytest.fixture(scope="module")
def stage(module_stage):
    home = module_stage.home
    home.use_telegram(module_stage.telegram, OWNER)
    home.add_plugin("psychopomp", weekly_page=False)
    prepare(home.data_dir("psychopomp"), LEO, days=0)
    module_stage.open(home.gateway())
    return module_stage


@pytest.fixture
def service(home):
    return Service(Profile(home.data_dir("psychopomp"), Settings()), "a test's setup")


def opened(service, to):
    with service.profile.reading() as (watch, records):
        [envelope], keys = [e for e in watch.waiting if e.to == to], service.profile.keys
        files = [keys.open_file(envelope, file, records.files) for file in envelope.files]
        return keys.open(envelope, records.sealed(envelope.id)), files


def a_photo(telegram, colour):
    return {"photo": [telegram.file(photo(colour), "photo.jpg", width=64, height=48)]}


def a_voice(telegram):
    return {"voice": telegram.file(voice(), "voice.ogg", duration=1)}


def test_a_captioned_voice_note_is_sealed(telegram, service):
    caption = "/psychopomp seal Raj via telegram:93: listen to this"
    telegram.ask(caption=caption, expect="is sealed (14 characters and 1 file", **a_voice(telegram))
    assert opened(service, "Raj") == ("listen to this", [voice()])


def test_an_album_is_sealed_whole_though_its_last_photo_is_late(telegram, service):
    telegram.say(
        caption="/psychopomp seal Lea: at the quarry", media_group_id="1", **a_photo(telegram, "red")
    )
    telegram.ask(media_group_id="1", expect="to Lea", **a_photo(telegram, "green"))
    telegram.ask(media_group_id="1", caption="the last one", expect="3 files", **a_photo(telegram, "blue"))
    words, files = opened(service, "Lea")
    assert (words, len(set(files))) == ("at the quarry\nthe last one", 3)


def test_a_voice_note_without_a_caption_follows_attach_or_is_replied_to(telegram, service):
    telegram.ask("/psychopomp attach lea", expect="as your next message")
    telegram.ask(expect="your letter to Lea (4 files)", **a_voice(telegram))
    telegram.ask(
        "/psychopomp seal Bo: this one",
        expect="1 file",
        reply_to_message=telegram.message(**a_voice(telegram)),
    )
    assert opened(service, "Bo") == ("this one", [voice()])


def test_a_split_letter_is_whole_though_its_second_part_is_late(telegram, model, service):
    first = ("/psychopomp seal Kit:" + "A marmalade morning. " * 300)[:4096]
    telegram.say(first)
    time.sleep(3)  # Past Hermes's own wait for the rest.
    telegram.ask("ning. The marmalade ends here.", expect="part of your letter to Kit")
    assert opened(service, "Kit")[0] == first.partition(":")[2] + "ning. The marmalade ends here."
    telegram.ask("Good morning", expect="Noted")


def test_a_will_is_sealed_under_its_name_and_a_heic_is_offered_its_decoder(telegram, service):
    will = telegram.file(WILL, "will.pdf", mime_type="application/pdf", file_name="will.pdf")
    telegram.ask(caption="/psychopomp seal Eve: my will", document=will, expect="1 file")
    notes = telegram.file(b"More marmalade.", "notes.txt", mime_type="text/plain", file_name="notes.txt")
    telegram.ask(caption="/psychopomp attach Eve", document=notes, expect="2 files")
    assert opened(service, "Eve") == ("my will", [WILL, b"More marmalade."])
    with service.profile.reading() as (watch, _):
        names = [
            service.profile.keys.document_name(watch.waiting[-1], file) for file in watch.waiting[-1].files
        ]
    assert names == ["will.pdf", "notes.txt"]
    picture = telegram.file(heic(), "IMG_1.heic", mime_type="image/heic", file_name="IMG_1.HEIC")
    telegram.ask(caption="/psychopomp attach Eve", document=picture, expect="send /psychopomp heic")


def test_a_page_takes_a_photo(telegram, service):
    telegram.ask(caption="/psychopomp write At sea", expect="is in your Book", **a_photo(telegram, "navy"))
    assert [(page.title, len(page.files)) for page in service.pages() if page.files] == [("At sea", 1)]


def test_what_is_refused_is_withheld_too(telegram, service):
    before = len(service.status().envelopes)
    notes = telegram.file(b"A marmalade recipe.", "notes.py", mime_type="text/plain")
    telegram.ask(caption="/psychopomp seal Al: read it", document=notes, expect="not a photo")
    lost = telegram.file(voice(), "voice.ogg", duration=1, file_id="gone")
    telegram.ask(caption="/psychopomp seal Al: hear it", voice=lost, expect="did not reach me")
    telegram.ask("/psychopomp seal Al via discord:7: " + "marmalade " * 300, expect="not on “discord”")
    telegram.ask("and more marmalade", expect="which was not kept")
    assert len(service.status().envelopes) == before


def test_neither_the_model_nor_hermess_files_have_any_of_it(home, model):
    assert ["Good morning" in prompt.user_text for prompt in model.prompts] == [True]
    assert not files_holding(home.root, "marmalade", "The cottage", "the quarry", "the kitchen")
    assert not [
        path for path in files_holding(home.path, "JFIF") if "cache" in str(path.relative_to(home.path))
    ]


def test_the_terminal_seals_a_file_and_makes_a_kit(home, tmp_path):
    (tmp_path / "a.png").write_bytes(photo(kind="PNG"))
    flags = (
        "--to",
        "Mo",
        "--channel",
        "telegram:94",
        "--on",
        "14 March 2099",
        "--file",
        str(tmp_path / "a.png"),
    )
    assert "1 file" in home.run("psychopomp", "seal", *flags, stdin="Eighteen!").stdout
    assert (
        "any 2 of its 3 cards"
        in home.run("psychopomp", "kit", str(tmp_path), "--shares", "3", "--needed", "2").stdout
    )
    [kit], cards = tmp_path.glob("Words-from-Ada-*"), sorted(tmp_path.glob("Card-*"))
    assert voice() in parts_of(kit, map(code_on, cards[1:])).values()


class Monitor(StandIn):
    calls = 0

    def respond(self, request):
        self.calls += 1
        return Response.json({"ok": True})


def test_the_gateway_keeps_the_kit_sends_it_and_calls_the_heartbeat(home, telegram, tmp_path):
    synced, flags = tmp_path / "synced", ("--new-cards", "--shares", "1", "--needed", "1")
    home.run("psychopomp", "kit", str(tmp_path), *flags)
    [kit], codes = tmp_path.glob("Words-*"), [code_on(*tmp_path.glob("Card-*"))]
    with Monitor() as monitor:
        telegram.ask(f"/psychopomp set heartbeat_url {monitor.url}/ping/abc", expect="is now")
        telegram.ask(f"/psychopomp set kit_folder {synced}", expect="is now")
        wait_for((synced / kit.name).exists, "the kit to be kept")
        wait_for(
            lambda: "It last succeeded" in telegram.ask("/psychopomp doctor", expect="Heartbeat"), "a call"
        )
        assert monitor.calls == 1
        telegram.ask("/psychopomp set heartbeat_url off", expect="not set")
    assert b"at the quarry" in readable(synced / kit.name, codes)
    assert f"saved in {tmp_path}" in telegram.ask("/psychopomp withdraw Lea", expect="replaced at once")
    wait_for(
        lambda: b"at the quarry" not in readable(synced / kit.name, codes), "the letter to leave the kit"
    )

    since = len(telegram.sent)
    telegram.ask("/psychopomp kit", expect="your newest kit")
    [sent] = [file for message in telegram.sent[since:] for file in message.files]
    (tmp_path / "sent.html").write_bytes(sent.content)
    assert sent.name == kit.name and WILL in readable(tmp_path / "sent.html", codes)
    assert list(synced.iterdir()) == [synced / kit.name]


def test_the_decoder_is_offered_and_a_running_gateway_finds_it(home, telegram, tmp_path, service):
    (path := tmp_path / "IMG_1.HEIC").write_bytes(heic())
    with home.repl("psychopomp", "attach", "Eve", "--file", str(path)) as shell:
        shell.expect("Go ahead?")
        shell.type("n", expect="Nothing was kept")
    (installed := decoder(service.profile.folder).path).mkdir(parents=True)
    for library in Path(pillow_heif.__file__).parents[1].glob("*pillow_heif*"):
        (installed / library.name).symlink_to(library)
    telegram.ask("/psychopomp heic", expect="The decoder is installed")
    picture = telegram.file(heic(), "IMG_1.heic", mime_type="image/heic", file_name="IMG_1.HEIC")
    telegram.ask(caption="/psychopomp attach Eve", document=picture, expect="3 files")
