"""One contract, on eight platforms, in one gateway with the recorder and psychopomp. The tests run in order.

Each is written for one platform, and is played on all of them at once.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from all_five import pass_days, pass_grace, text_under
from recorded import Vault

from shared.runtime.privacy.markers import CODE
from shared.testing.platforms import PHOTO, VOICE, open_platform
from shared.testing.platforms.abilities import PLATFORMS, obstacle
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, STRANGER, Person

pytestmark = pytest.mark.platforms

WITNESS, MOURNER = Person(98, "Noor"), Person(77, "Mia")
LETTER = "The quince tree is yours now."
LONG_LETTER = " ".join(f"Quince jelly needs {number} pans." for number in range(110))
SIGNATURE = "\n\n-- \nNoor Haddad\nSent from my phone"
LONG_ANSWER = [f"Verse {number} of the ballad goes on for a while." for number in range(220)]


class World:
    def __init__(self, stage, synapse):
        self.home, self.model = stage.home, stage.model
        self.platforms = {name: open_platform(name, stage, synapse) for name in PLATFORMS}
        for platform in self.platforms.values():
            platform.people |= {person.id: person for person in (WITNESS, MOURNER)}
            # Hermes declines a stranger's invitation to a Matrix room, as psychopomp tells the owner.
            platform.connect(self.home, OWNER, HOUSEMATE, *[WITNESS] * (platform.name == "matrix"))
        self.home.set("plugins.owners", [platform.address(OWNER) for platform in self.platforms.values()])
        self.home.add_plugin("chat-recorder")
        self.home.add_plugin("psychopomp", weekly_page=False)
        self.gateway = stage.open(self.home.gateway())
        # Hermes's first turn imports so much that it stalls the loop, and with it the look-up of names.
        self.platforms["telegram"].ask("Good morning", expect="Noted")
        self._outcomes = {}

    def once(self, step):
        if step not in self._outcomes:
            with ThreadPoolExecutor(1) as pool:
                self._outcomes[step] = pool.submit(step, self)
        return self._outcomes[step].result()

    def everywhere(self, scene, names):
        """Play a scene on these platforms, unless that has been done. Returns how it went on each."""
        if scene not in self._outcomes:
            with ThreadPoolExecutor(len(names)) as pool:
                self._outcomes[scene] = {
                    name: pool.submit(scene, self, self.platforms[name], Vault(self.home, name))
                    for name in names
                }
        return self._outcomes[scene]


@pytest.fixture(scope="module")
def world(module_stage, synapse):
    return World(module_stage, synapse)


def contract(ability="private", before=None):
    """Makes a test of a scene, for each platform that has ``ability``. ``before`` is run once for all."""
    able = [name for name in PLATFORMS if not obstacle(name, ability)]

    def as_test(scene):
        @pytest.mark.parametrize("name", able)
        def test(world, name):
            if before:
                world.once(before)
            world.everywhere(scene, able)[name].result()

        return test

    return as_test


def answered(platform, text, **options):
    """A line that has had its answer."""
    platform.settle()
    since = len(platform.sent)
    line = platform.say(text, **options)
    return line, platform.wait_for_message(line.chat, "Noted", since)


@contract()
def test_a_private_message_and_its_answer_are_recorded_together(world, platform, vault):
    line, answer = answered(platform, platform.typed("Is the 2*3 gate <locked>?"))
    asked, reply = vault.entry(line.id), vault.entry(answer.id)
    assert (asked.text, asked.sender.title(), asked.kind) == ("Is the 2*3 gate <locked>?", "Ada", "text")
    assert (reply.text, reply.kind, reply.fields["reply_to"]) == ("Noted.", "reply", line.id)
    assert vault.folder_of(line.id) == vault.folder_of(answer.id)
    assert vault.folder_of(line.id).lower() == "ada"


@contract("group")
def test_mentions_in_a_group_and_their_answers_share_one_folder(world, platform, vault):
    lines = [
        line
        for _ in range(3)
        for line in answered(platform, f"{platform.mention()} when is dinner?", to=FAMILY)
    ]
    [folder] = {vault.folder_of(line.id) for line in lines}
    assert "family-chat" in folder.lower()
    assert "when is dinner?" in vault.entry(lines[0].id).text


@contract("unaddressed")
def test_a_line_that_does_not_address_the_bot_is_recorded_and_not_answered(world, platform, vault):
    line = platform.say("Who has the ladder?", HOUSEMATE, FAMILY)
    entry = vault.entry(line.id)
    assert (entry.text, entry.sender.title()) == ("Who has the ladder?", "Ben")
    assert not any(prompt.user_text.endswith("Who has the ladder?") for prompt in world.model.prompts)


@contract()
def test_a_reply_keeps_its_words_and_links_to_what_it_answers(world, platform, vault):
    earlier, _ = answered(platform, "It costs 100 euros")
    line, _ = answered(platform, platform.typed("I say:\n> 100 euros is too much"), reply_to=earlier)
    entry = vault.entry(line.id)
    assert "100 euros is too much" in entry.text
    assert entry.fields["reply_to"] == earlier.id
    assert f"(#^{vault.entry(earlier.id).block_id})" in entry.section.text


@contract("edit")
def test_an_edit_is_recorded_as_one(world, platform, vault):
    line = platform.say("Dinner is at five", HOUSEMATE, FAMILY)
    vault.entry(line.id)
    for text in ("Dinner is at six", "Dinner is at seven"):
        platform.edit(line, text)
        vault.find(edits=line.id, text=text)
    assert [entry.text for entry in vault.entries() if "Dinner is at" in entry.text] == [
        f"Dinner is at {hour}" for hour in ("five", "six", "seven")
    ]


@contract("deletion")
def test_a_deletion_is_recorded_as_one(world, platform, vault):
    line = platform.say("Wrong chat, sorry", HOUSEMATE, FAMILY)
    vault.entry(line.id)
    platform.delete(line)
    assert vault.find(deletes=line.id).sender.title() == "Ben"


@contract("file")
def test_a_photo_is_copied_and_described_and_a_reply_to_it_is_text(world, platform, vault):
    photo, _ = answered(platform, "My bicycle", file=PHOTO)
    entry = vault.entry(photo.id, stage="described")
    assert (entry.kind, entry.text) == ("image", "My bicycle")
    assert "red bicycle" in entry.words
    assert vault.file_of(entry) == PHOTO.content
    reply, _ = answered(platform, "It is for sale", reply_to=photo)
    assert (vault.entry(reply.id).kind, vault.entry(reply.id).file) == ("text", "")


@contract("file")
def test_a_voice_note_is_transcribed_and_has_its_length(world, platform, vault):
    voice, _ = answered(platform, "", file=VOICE)
    entry = vault.entry(voice.id, stage="transcribed")
    assert (entry.kind, entry.text, entry.fields["duration_sec"]) == ("voice", "", "3")
    assert entry.words == "Remember to water the tomatoes."


@contract(before=lambda world: world.model.when("Sing the ballad", "\n".join(LONG_ANSWER)))
def test_a_long_answer_arrives_whole_and_is_recorded_once(world, platform, vault):
    since = len(platform.sent)
    platform.ask("Sing the ballad", expect=LONG_ANSWER[-1])
    wait_for(lambda: any(LONG_ANSWER[-1] in entry.text for entry in vault.entries()), "the ballad")
    for copy in (platform.sent_to(OWNER, since), vault.entries()):
        text = "\n".join(each.text for each in copy)
        assert [text.count(verse) for verse in LONG_ANSWER] == [1] * len(LONG_ANSWER)


@contract()
def test_the_owner_is_obeyed_and_a_housemate_is_not(world, platform, vault):
    platform.ask("/psychopomp status", expect="Witnesses")
    assert vault.find(text="/psychopomp status").sender.title() == "Ada"
    assert "Witnesses" not in platform.ask("/psychopomp status", HOUSEMATE, expect="Only this Hermes's owner")


@contract("stranger")
def test_a_stranger_is_recorded_and_never_reaches_the_model(world, platform, vault):
    line = platform.say("Let me in, says Leo", STRANGER)
    assert vault.entry(line.id).sender.title() == "Leo"
    assert not any("Let me in" in prompt.text for prompt in world.model.prompts)


def test_on_matrix_only_its_author_edits_a_message_and_a_poll_is_recorded(world):
    matrix, vault = world.platforms["matrix"], Vault(world.home, "matrix")
    line = matrix.say("I owe Leo ten", HOUSEMATE, FAMILY)
    matrix.edit(replace(line, by=STRANGER), "I owe Leo a hundred")
    forged = vault.find(text="I owe Leo a hundred")
    assert (forged.sender, forged.fields.get("edits")) == ("Leo", None)
    text = "org.matrix.msc1767.text"
    poll = {"question": {text: "Soup?"}, "answers": [{"id": "1", text: "Leek"}, {"id": "2", text: "Pea"}]}
    kind = "org.matrix.msc3381.poll.start"
    sent = matrix.account(HOUSEMATE).call(
        "PUT", f"rooms/{matrix.chat_id(FAMILY)}/send/{kind}/1", {kind: poll}
    )
    assert re.search("(?s)Soup.*Leek.*Pea", vault.entry(sent["event_id"]).text)


def test_the_owner_is_known_by_a_linked_id_on_whatsapp(world):
    whatsapp = world.platforms["whatsapp"]
    whatsapp.link(OWNER, "99887766554433@lid")
    whatsapp.link(HOUSEMATE, "11223344556677@lid")
    whatsapp.ask("/psychopomp status", expect="Witnesses")
    whatsapp.ask("/psychopomp status", HOUSEMATE, expect="Only this Hermes's owner")
    for person in (OWNER, HOUSEMATE):
        whatsapp.link(person, None)


@contract()
def test_a_witness_joins(world, platform, vault):
    platform.ask("/psychopomp here", expect="check in")
    since, name = len(platform.sent), f"Noor {PLATFORMS[platform.name]}"
    invitation = platform.ask(f"/psychopomp invite {name}", expect="PSY-JOIN")
    platform.ask(CODE.search(invitation)[0], WITNESS, expect="witness")
    platform.wait_for_message(OWNER, "has accepted", since)


@contract()
def test_a_letter_is_sealed(world, platform, vault):
    to = f"Mia {PLATFORMS[platform.name]} via {platform.name}:{platform.chat_id(MOURNER)}"
    platform.ask(f"/psychopomp seal {to}: {LETTER}", expect="is sealed")


def test_discord_logs_a_slash_command_without_its_words(world):
    world.platforms["discord"].ask("/psychopomp seal Bo: The medlar is yours", expect="is sealed")
    logs = text_under(world.home.path / "logs")
    assert re.search(r"\[Discord\].*/psychopomp seal \[confidential\]", logs)
    assert "medlar" not in logs + text_under(world.home.data_dir("chat_recorder"))


def test_a_letter_is_sealed_from_a_mail_whose_subject_is_the_command(world):
    email = world.platforms["email"]
    subject = f"/psychopomp seal Ben via email:{email.chat_id(HOUSEMATE)}:"
    email.ask(LONG_LETTER, Subject=subject, expect="is sealed")


def fall_silent(world, platform):
    """Thirty-nine days pass. Returns the question that the platform's witness is sent."""
    platform.settle()
    since = len(platform.sent)
    pass_days(world.home, 39)
    return platform.wait_for_message(WITNESS, "PSY-", since)


def begin_the_watch(world):
    world.platforms["telegram"].ask("/psychopomp watch", expect="keeping watch")


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_witness_says_that_all_is_well(world, name):
    world.once(begin_the_watch)
    platform, owners = world.platforms[name], world.platforms["telegram"]
    question, since = fall_silent(world, platform), len(owners.sent)
    platform.ask("She is fine", WITNESS, reply_to=question, expect="Thank you")
    owners.wait_for_message(OWNER, f"Noor {PLATFORMS[name]}", since)


def test_a_witness_on_email_is_understood_in_a_new_mail_and_above_a_quote(world):
    world.once(begin_the_watch)
    email = world.platforms["email"]
    question = fall_silent(world, email)
    email.ask(f"wait{SIGNATURE}", WITNESS, Subject="About Ada", expect="Take the time you need")
    answer = f"She is fine{SIGNATURE}\n\n{email.quote(question)}"
    since = len(world.platforms["telegram"].sent)
    email.ask(answer, WITNESS, reply_to=question, expect="Thank you")
    world.platforms["telegram"].wait_for_message(OWNER, "Noor Email", since)


def confirm(world):
    world.once(begin_the_watch)
    email = world.platforms["email"]
    code = CODE.search(fall_silent(world, email).text)[0]
    email.ask(f"Hello,\n\n{code}{SIGNATURE}", WITNESS, Subject="Sad news", expect="Thank you")
    pass_grace(world.home)


@contract(before=confirm)
def test_a_letter_is_delivered_once_and_is_in_no_file(world, platform, vault):
    letter = platform.wait_for_message(MOURNER, LETTER)
    if not obstacle(platform.name, "stranger"):
        vault.entry(platform.say("Is this real?", MOURNER, reply_to=letter).id)
    assert sum(line.text.count(LETTER) for line in platform.sent) == 1
    codes = {code[0] for line in platform.sent for code in CODE.finditer(line.text)}
    kept = "".join(map(text_under, (vault.root, world.home.path / "logs")))
    assert not [secret for secret in (*codes, "quince") if secret in kept]
    assert not any("quince" in prompt.text or CODE.search(prompt.text) for prompt in world.model.prompts)


def test_a_long_letter_is_one_mail_and_a_reply_does_not_bring_it_into_the_vault(world):
    world.once(confirm)
    email, vault = world.platforms["email"], Vault(world.home, "email")
    letter = email.wait_for_message(HOUSEMATE, "Quince jelly")
    assert len(LONG_LETTER) > 3000 and LONG_LETTER in letter.text
    assert re.fullmatch(r"(?!Re:).*\bletter\b.*", letter.raw["Subject"])
    reply = email.say(f"Is this real?\n\n{email.quote(letter)}", HOUSEMATE, reply_to=letter)
    assert "Is this real?" in vault.entry(reply.id).text
    assert "Quince jelly" not in text_under(world.home.data_dir("chat_recorder"))


def missed_lines(platform):
    count = 210 if platform.name in ("discord", "slack", "mattermost") else 3  # More than one of their pages.
    return [f"Missed line {number}" for number in range(count)]


def talk_behind_its_back(world):
    world.gateway.kill()
    able = [platform for name, platform in world.platforms.items() if not obstacle(name, "downtime")]
    wait_for(lambda: not any(getattr(each, "subscribed", ()) for each in able), "the sockets to close")
    for platform in able:
        for text in missed_lines(platform):
            platform.say(text, HOUSEMATE, None if obstacle(platform.name, "group") else FAMILY)
        platform.say("/psychopomp seal Bo: The quince jam is in the cellar")
        platform.say("Missed in private", HOUSEMATE)
    world.platforms["email"].say("Missed line from a stranger", STRANGER)
    world.gateway.start()


@contract("downtime", before=talk_behind_its_back)
def test_what_was_said_while_the_gateway_was_down_is_recorded_once_and_in_order(world, platform, vault):
    for text in (missed_lines(platform)[-1], "Missed in private"):
        vault.find(text=text)
    vault.entry(answered(platform, "Are you back?")[0].id)
    entries = vault.entries()
    assert [entry.text for entry in entries if "Missed line" in entry.text] == missed_lines(platform)
    assert [entry.text for entry in entries].count("It costs 100 euros") == 1
    assert "gap" not in {entry.kind for entry in entries}
    assert "quince" not in text_under(vault.root)
    assert not any("Missed in private" in prompt.text for prompt in world.model.prompts)


@pytest.mark.parametrize("name", [name for name in PLATFORMS if obstacle(name, "downtime")])
def test_where_there_is_no_history_the_note_says_when_nothing_was_recorded(world, name):
    world.once(talk_behind_its_back)
    vault = Vault(world.home, name)
    assert wait_for(
        lambda: [each for each in vault.entries() if "was not recording" in each.text], "a notice"
    )
