"""People who do not answer with the exact word, in one real gateway on Telegram, email and Discord.

The tests share the gateway and run in order. Hermes admits neither witness.
"""

import pytest
from samples import photo
from world import LETTER, PAGE, files_holding, pass_days

from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.model.attachments import accept
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage.profile import Profile
from shared.testing.model import Call, echo_tool_result
from shared.testing.platforms import Discord, Email
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Person
from shared.testing.telegram import STRANGER as LEO

pytestmark = pytest.mark.slow

NOOR, MIA = Person(55, "Noor"), Person(77, "Mia")
LONG_LETTER = "The harbour was all silver that year. " * 80 + "Goodbye."


@pytest.fixture(scope="module")
def stage(module_stage):
    home, services = module_stage.home, module_stage.services
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    home.set("platforms.telegram.extra.require_mention", True)
    home.add_plugin("psychopomp", owners=["telegram:42", "discord:42"], grace_hours=24)
    for platform in (Email(), Discord()):
        services[platform.name] = module_stage.open(platform)
        platform.people[MIA.id] = MIA
        platform.connect(home)
    services["gateway"] = module_stage.open(home.gateway())
    return module_stage


@pytest.fixture
def email(stage):
    return stage.services["email"]


@pytest.fixture
def folder(home):
    return home.data_dir("psychopomp")


@pytest.fixture
def service(folder):
    return Service(Profile(folder, Settings(grace_hours=24)), "a test's setup")


def reaches(service, phase):
    wait_for(lambda: service.status().watch.phase == phase, phase, interval=0.1)


def fall_silent(telegram, email, folder):
    """Returns Leo's code, and the mail that brings Noor's."""
    since = len(telegram.sent), len(email.sent)
    pass_days(folder, 39)
    code = CODE.search(telegram.wait_for_message(LEO, "The code is", since[0]).text)[0]
    return code, email.wait_for_message(NOOR, "The code is", since[1])


def answer_above(email, mail, words, expect):
    text = f"Dear Hermes,\n\n{words}\n\nNoor\nSent from my phone\n\n{email.quote(mail)}"
    return email.ask(text, NOOR, reply_to=mail, expect=expect)


def test_enrolment_explains_the_grace_and_lost_guests_find_their_way(telegram, email, service):
    telegram.ask("/psychopomp here", expect="I wait 24 hours")
    code = CODE.search(telegram.ask("/psychopomp invite Leo", expect="PSY-JOIN"))[0]
    telegram.ask("/start", LEO, expect="begins with PSY-JOIN")
    telegram.ask(code[-6:], LEO, expect="digits are not enough")
    telegram.ask(code, LEO, expect="to be Ada's witness")
    code = CODE.search(telegram.ask("/psychopomp invite Noor", expect="PSY-JOIN"))[0]
    email.ask(f"{code}\n\n-- \nNoor Haddad", NOOR, Subject="For Ada", expect="to be Ada's witness")
    telegram.ask("/psychopomp watch", expect="Hermes is keeping watch")
    telegram.ask("She died this morning. What do I do?", LEO, expect="in about 39 days")


def test_a_slash_command_on_discord_is_sealed_and_in_no_log(stage, service):
    stage.services["discord"].ask(f"/psychopomp seal Mia via telegram:77: {LETTER}", expect="is sealed")
    assert "/psychopomp seal" in stage.home.log() and not files_holding(stage.home.root, "quince")
    service.write_page("The lighthouse", PAGE)
    service.seal("Mia", LONG_LETTER, channel="email:mia@example.org", files=[accept(photo())])
    service.seal("Mia", "Us, at the pier.", channel="telegram:77", files=[accept(photo("red"))])


def test_a_housemates_file_tools_find_nothing_of_the_book(telegram, model, folder):
    search = Call("search_files", {"pattern": "walked to", "path": str(folder.parent)})
    model.when("read the spare", Call("read_file", {"path": str(folder / "spare.json")}), echo_tool_result)
    model.when("comb the folder above", search, echo_tool_result)
    telegram.ask("read the spare", HOUSEMATE, expect="private data")
    telegram.ask("comb the folder above", HOUSEMATE, expect="private data")
    assert not any(PAGE in prompt.text for prompt in model.prompts)
    telegram.ask("read the spare, says Ada", expect=PAGE)


@pytest.mark.parametrize("kind", ["reaction", "round video", "contact", "photo in a group"])
def test_any_kind_of_message_from_the_owner_is_a_sign_of_life(telegram, folder, service, kind):
    since = len(telegram.sent)
    pass_days(folder, 30)
    check_in = telegram.wait_for_message(OWNER, "Check-in 1", since)
    if kind == "reaction":
        message = telegram.message()
        thumb = {"old_reaction": [], "new_reaction": [{"type": "emoji", "emoji": "👍"}]}
        place = {"chat": OWNER.chat, "message_id": check_in.message_id, "date": message["date"]}
        telegram.deliver(message_reaction={"user": message["from"], **place, **thumb})
    elif kind == "round video":
        telegram.say(video_note=telegram.file(b"film", "note.mp4", length=240, duration=2))
    elif kind == "contact":
        telegram.say(contact={"phone_number": "+447700900123", "first_name": "Bo"})
    else:
        telegram.say(to=FAMILY, photo=[telegram.file(photo(), "pier.jpg", width=64, height=48)])
    reaches(service, "watching")


def test_witnesses_are_understood_as_they_really_write(telegram, email, folder, service):
    code, mail = fall_silent(telegram, email, folder)
    assert mail.raw["Subject"] == "A question about Ada"
    telegram.ask(by=LEO, voice=telegram.file(b"OggS", "voice.ogg", duration=2), expect="did not count")
    slip = telegram.message("Is it really PSY-12345?", LEO)
    telegram.deliver(edited_message=slip | {"text": code[4:], "edit_date": slip["date"]})
    telegram.wait_for_message(LEO, "only when it is the whole message")
    answer_above(email, mail, "wait", expect="Take the time")
    telegram.ask(code, LEO, expect="Noor asked me to wait")
    email.ask("She is fine", NOOR, Subject="Ada", expect="so glad")
    reaches(service, "watching")


def test_what_the_owner_sent_while_the_gateway_was_down_outweighs_a_code(stage, telegram, email, folder):
    code, _ = fall_silent(telegram, email, folder)
    stage.services["gateway"].kill()
    since = len(telegram.sent)
    telegram.say(code, LEO)
    telegram.say("This is her husband. She died on 3 March.")
    stage.services["gateway"].start()
    assert "I cannot tell who sent it" in telegram.wait_for_message(LEO, "from Ada's account", since).text
    assert not any("her husband" in prompt.text for prompt in stage.model.prompts)


def test_a_hold_and_then_the_passage(stage, telegram, email, folder, service):
    code, mail = fall_silent(telegram, email, folder)
    answer_above(email, mail, CODE.search(mail.text)[0], expect="in 24 hours")
    telegram.ask("NO! STOP! She is alive, she is in hospital", LEO, expect="I have paused")
    email.wait_for_message(NOOR, "A message came from Leo")
    telegram.wait_for_message(OWNER, "A message came from Leo")
    with service.profile.writing() as (watch, _):
        for hours in (0, 48):
            watch.pass_time(hours * 3600, listening=True)
    assert service.status().watch.held_by == ("Leo",)
    assert not any(sent.chat_id == MIA.id for sent in telegram.sent)

    telegram.ask(code, LEO, expect="I will deliver what Ada left now")
    reaches(service, "carried")
    [letter] = email.sent_to(MIA)
    assert letter.raw["Subject"] == "A letter from Ada, for Mia" and LONG_LETTER in letter.text
    assert [upload.name for upload in letter.uploads] == ["Photo-1.jpg"]
    assert [sent.method for sent in telegram.sent if sent.chat_id == MIA.id][-1] == "sendPhoto"
    [book] = [upload for line in email.sent_to(NOOR) for upload in line.uploads]
    assert PAGE.encode() in book.content


def test_afterwards_everyone_is_answered_and_nothing_starts_again(stage, telegram, email, model, service):
    telegram.ask("who is this? is this a scam?", MIA, expect="turn to Leo or Noor")
    email.ask(f"Who is this?\n\n{email.quote(email.sent_to(MIA)[0])}", MIA, expect="Ada wrote that letter")
    since = len(telegram.sent)
    telegram.ask("Can I have the Book too?", LEO, expect="on its way")
    wait_for(lambda: any(sent.files for sent in telegram.sent[since:]), "Leo's copy")
    telegram.ask("Mum I miss you so much", expect="Noted")
    assert "never speak as the owner" in model.prompt_for("I miss you").text
    assert service.status().watch.phase == "carried"
    assert not files_holding(stage.home.root, "quince", "all silver")


def test_with_a_damaged_database_and_no_spare_a_letter_is_withheld(stage, telegram, model, folder):
    (folder / "spare.json").unlink()
    (folder / "psychopomp.db").write_bytes(b"ruined")
    telegram.ask("/psychopomp seal Bo: the marzipan is behind the clock", expect="Nothing of this message")
    telegram.ask("PSY-123456", LEO, expect="cannot check codes just now")
    assert not files_holding(stage.home.root, "marzipan")
