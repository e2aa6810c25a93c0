"""What is particular to Discord, Slack, Mattermost, Signal, WhatsApp and email. The tests share a gateway."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from urllib.parse import unquote

import pytest
from rendered import Page
from support import entries, entry, everything_in, install, vault_of

from shared.testing.platforms import PHOTO, VOICE, Line, open_platform
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Group, Person

pytestmark = pytest.mark.slow

NAMES = ("discord", "slack", "mattermost", "signal", "whatsapp", "email")
SURGERY, LODGER = Group(-500, "Surgery"), Person(44, "Cem")
COUSIN, AUNT = Person(45, "Dana"), Person(46, "Edda")
LAST_YEAR = datetime.now(UTC).replace(microsecond=0) - timedelta(days=365)


@pytest.fixture(scope="module")
def stage(module_stage):
    home, platforms = module_stage.home, module_stage.services
    for name in NAMES:
        platforms[name] = open_platform(name, module_stage)
        platforms[name].connect(home, OWNER, HOUSEMATE, LODGER, AUNT)
        platforms[name].groups.append(SURGERY)  # Too late for Signal's and WhatsApp's lists of groups.
    platforms["discord"].roles[COUSIN] = ["77"]
    home.set_secrets(
        DISCORD_ALLOWED_ROLES="77",
        DISCORD_IGNORED_CHANNELS=platforms["discord"].chat_id(SURGERY),
        SLACK_ALLOWED_CHANNELS=platforms["slack"].chat_id(FAMILY),
        MATTERMOST_ALLOWED_CHANNELS=platforms["mattermost"].chat_id(FAMILY),
    )
    install(home, exclude_chats=["The surprise party", f"whatsapp:+{platforms['whatsapp'].user_id(LODGER)}"])
    module_stage.open(home.gateway())
    for platform in platforms.values():
        platform.settle()
    return module_stage


@pytest.fixture
def root(home):
    return vault_of(home)


@pytest.fixture
def on(stage):
    return stage.services


def section(root, line):
    def found():
        same = (each for each in entries(root) if unquote(each.id) == line.id)
        return next((each for each in same if "(processing media…)" not in each.body), None)

    return wait_for(found, f"the section of {line.text!r}", interval=0.05)


def changes(root, line):
    """The stage and text of each edit and deletion of a line."""
    about = (
        each for each in entries(root) if line.id in (each.fields.get("edits"), each.fields.get("deletes"))
    )
    return [(each.stage, each.body) for each in about]


def answered(platform, text, *where, **options):
    platform.settle()
    since = len(platform.sent)
    line = platform.say(text, *where, **options)
    return line, platform.wait_for_message(line.chat, "Noted", since)


def flush(root, platform):
    """Wait until all that a platform has delivered is recorded."""
    section(root, platform.say("That is all"))


@pytest.mark.parametrize("name", ["discord", "slack"])
def test_the_opening_of_a_thread_is_edited_and_then_deleted(root, on, name):
    platform = on[name]
    line, answer = answered(platform, f"{platform.mention()} lunch at one?", OWNER, FAMILY)
    assert section(root, line).body == "@Hermes lunch at one?"
    assert (section(root, answer).note, section(root, answer).fields["thread"]) == (
        section(root, line).note,
        line.id,
    )
    platform.edit(line, "Lunch at two?")
    platform.delete(line)
    wait_for(lambda: len(changes(root, line)) > 1, "both changes")
    assert changes(root, line) == [("edited", "Lunch at two?"), ("deleted", "")]


def test_discord_s_ids_become_names_and_its_code_is_kept(root, on):
    discord = on["discord"]
    sticker = {"sticker_items": [{"id": "9", "name": "Wave", "format_type": 1}]}
    line = discord.say("<@43> see <#500> <:party:12345>", OWNER, FAMILY, **sticker)
    assert Page(section(root, line).body).text.split() == [
        "@Ben",
        "see",
        "#surgery",
        ":party:",
        "(sticker:",
        "Wave)",
    ]
    reply = discord.say("Try\n```py\n>>> 1/0\n```", HOUSEMATE, FAMILY, reply_to=line)
    assert "```py\n>>> 1/0\n```" in section(root, reply).body


def test_a_forward_on_discord_keeps_its_words_and_is_no_reply(root, on):
    original = on["discord"].say("The boiler is mended", OWNER, FAMILY)
    reference = {"type": 1, "message_id": original.id, "channel_id": original.raw["channel_id"]}
    forward = {"message_reference": reference, "message_snapshots": [{"message": original.raw}]}
    found = section(root, on["discord"].say("", HOUSEMATE, FAMILY, **forward))
    assert "The boiler is mended" in found.body
    assert (unquote(found.fields["forwarded_from"]), found.fields.get("reply_to")) == (
        "Home / #family-chat",
        None,
    )


def test_a_thread_on_discord_has_its_name_and_can_be_excluded_by_it(root, on):
    discord = on["discord"]
    for name in ("The garden", "The surprise party"):
        opening, _ = answered(discord, f"{discord.mention()} {name}", OWNER, FAMILY)
        answered(discord, f"More on {name.lower()}", HOUSEMATE, FAMILY, channel_id=opening.id)
    flush(root, discord)
    assert unquote(entry(root, "More on the garden").fields["topic"]) == "The garden"
    assert "More on the surprise" not in everything_in(root)


def test_a_code_does_not_reach_the_vault_in_the_name_of_a_discord_thread(root, on):
    opening, _ = answered(on["discord"], f"{on['discord'].mention()} is PSY-314159 real?", OWNER, FAMILY)
    later = on["discord"].say("It is", HOUSEMATE, FAMILY, channel_id=opening.id)
    assert "real?" in unquote(section(root, later).fields["topic"])
    assert "PSY-314159" not in everything_in(root)


def test_slack_s_links_and_escapes_are_read_once(root, on):
    slack = on["slack"]
    text = f"<https://example.com|the doc> &amp; {slack.mention(HOUSEMATE)} <#{slack.chat_id(FAMILY)}>"
    body = section(root, slack.say(text, OWNER, FAMILY)).body
    assert body.startswith("[the doc](https://example.com) & @Ben ")
    assert Page(body).text.strip().endswith("#family-chat")


def test_a_file_that_slack_s_adapter_refuses_still_gets_its_section(root, on):
    found = section(root, on["slack"].say("Listen", OWNER, FAMILY, file=VOICE))
    assert (found.kind, found.fields["file_name"]) == ("voice (0:03)", VOICE.name)
    assert "download or io failure" in found.body


def test_the_photo_of_an_unaddressed_line_is_fetched_and_described(root, on):
    names = ("discord", "mattermost", "signal")
    for line in [on[name].say("For sale", HOUSEMATE, FAMILY, file=PHOTO) for name in names]:
        found = section(root, line)
        assert (found.stage, found.file) == ("described", PHOTO.content)


@pytest.mark.parametrize("name", ["discord", "slack", "mattermost", "signal"])
def test_a_channel_that_hermes_is_kept_out_of_is_not_recorded(root, on, name):
    line = on[name].say("The results are back", OWNER, SURGERY)
    on[name].edit(line, "The results are good")
    flush(root, on[name])
    assert "The results" not in everything_in(root)


@pytest.mark.parametrize("name", ["discord", "slack", "mattermost"])
def test_what_is_said_while_the_socket_is_down_is_recorded_in_order(root, on, name):
    platform = on[name]
    opening, _ = answered(platform, f"{platform.mention()} hold on", OWNER, FAMILY)
    section(root, opening)
    platform.hang_up()
    in_thread = {"channel_id": opening.id} if name == "discord" else {"reply_to": opening}
    lines = [
        platform.say(f"Unheard {n}", HOUSEMATE, FAMILY, **(in_thread if n % 2 else {})) for n in range(4)
    ]
    section(root, lines[-1])
    assert [each.id for each in entries(root / name) if "Unheard" in each.body] == [line.id for line in lines]
    platform.settle()


def test_signal_s_mentions_styles_and_answers_are_kept(root, on):
    signal = on["signal"]
    section(root, signal.say("Here I am", HOUSEMATE, FAMILY))
    struck = [{"style": "STRIKETHROUGH", "start": 5, "length": 4}]
    assert (
        section(root, signal.say("😀 @ben late", OWNER, FAMILY, textStyles=struck)).body == "😀 @Ben ~~late~~"
    )
    _, answer = answered(signal, "What does it cost?")
    reply, _ = answered(signal, "> 100 euros is too much", reply_to=answer)
    assert Page(section(root, reply).body).text.strip() == "> 100 euros is too much"
    assert section(root, reply).fields["reply_to"] == section(root, answer).id


def test_an_edit_that_hermes_answers_on_signal_is_an_edit(root, on):
    line, _ = answered(on["signal"], "Wake me at six")
    on["signal"].edit(line, "Wake me at seven")
    assert wait_for(lambda: changes(root, line), "the edit") == [("edited", "Wake me at seven")]
    assert sum("Wake me" in each.body for each in entries(root)) == 2


def test_whatsapp_keeps_the_sender_s_time_and_marks(root, on):
    seconds = int(LAST_YEAR.timestamp())
    for timestamp in (seconds, {"low": seconds, "high": 0, "unsigned": True}):
        found = section(root, on["whatsapp"].say("*Very* ~late~", timestamp=timestamp))
        assert (datetime.fromisoformat(found.fields["at"]), found.body) == (LAST_YEAR, "**Very** ~~late~~")


def test_a_chat_excluded_by_phone_number_stays_out_under_a_linked_id(root, on):
    on["whatsapp"].link(LODGER, "55443322110099@lid")
    answered(on["whatsapp"], "My rent is late", LODGER)
    flush(root, on["whatsapp"])
    assert "My rent" not in everything_in(root)


def test_a_mail_keeps_its_date_subject_and_copies(root, on):
    headers = {"Date": format_datetime(LAST_YEAR), "Subject": "Café plans", "Cc": "Ben <ben@example.org>"}
    found = section(root, on["email"].say("See you there", **headers))
    assert datetime.fromisoformat(found.fields["at"]) == LAST_YEAR
    assert (unquote(found.fields["subject"]), found.fields["cc"]) == ("Café plans", "ben@example.org")
    assert found.body == "*Subject:* Café plans\n\nSee you there"


@pytest.mark.parametrize("date", ["Fri, 01 Jan 2100 00:00:00 +0000", ""])
def test_a_mail_from_the_future_or_without_a_date_is_filed_when_it_arrives(root, on, date):
    found = section(root, on["email"].say("When am I?", Date=date))
    assert abs(datetime.fromisoformat(found.fields["at"]).timestamp() - time.time()) < 300


def test_a_mail_answered_inline_keeps_what_it_quotes(root, on):
    _, answer = answered(on["email"], "Two questions", HOUSEMATE)
    section(root, answer)
    for earlier in (answer, Line("", OWNER, OWNER, "<elsewhere@example.org>", raw={"Subject": "Plans"})):
        line = on["email"].say("> Which day?\nMonday\n> Where?\nAt home", HOUSEMATE, reply_to=earlier)
        assert "> Which day? Monday > Where? At home" in " ".join(Page(section(root, line).body).text.split())


def test_a_mail_in_html_alone_keeps_its_links(root, on):
    line = on["email"].say(html='<style>p{}</style><p>Read <a href="https://example.com">this</a></p>')
    assert section(root, line).body.endswith("\n\nRead [this](https://example.com)")


@pytest.mark.parametrize(
    "reply",
    [
        {"text": "Is it real?\n\nOn Monday, hermes@example.org wrote:\n> The marzipan is yours"},
        {"text": "Is it real?\n\nFrom: hermes@example.org\nSent: Monday\n\nThe marzipan is yours"},
        {"html": "<p>Is it real?</p><p>hermes@example.org wrote:</p><blockquote>The marzipan</blockquote>"},
    ],
)
def test_a_mail_of_the_bot_s_that_the_vault_lacks_is_not_recorded_by_being_answered(root, on, reply):
    letter = Line("", OWNER, OWNER, "<hermes-0123456789ab@example.org>", raw={"Subject": "A letter"})
    assert "Is it real?" in section(root, on["email"].say(reply_to=letter, **reply)).body
    assert "marzipan" not in everything_in(root)


@pytest.mark.parametrize("headers", [{}, {"In-Reply-To": "<replaced-by-the-server@outlook.com>"}])
@pytest.mark.parametrize(
    "reply",
    [
        {"text": "Is it real?\n\nAm Montag schrieb Hermes <hermes@example.org>:\n> The marzipan is yours"},
        {"text": "Is it real?\n\nOn Monday, Hermes <hermes@example.org>\nwrote:\n\n> The marzipan is yours"},
        {"text": "Is it real?\n\nVon: hermes@example.org\nGesendet: Montag\n\nThe marzipan is yours"},
        {"html": "<p>Is it real?</p><p>hermes@example.org wrote:</p><blockquote>The marzipan</blockquote>"},
    ],
)
def test_nor_is_it_where_the_answer_does_not_give_its_id(root, on, reply, headers):
    assert "Is it real?" in section(root, on["email"].say(**reply, **headers)).body
    assert "marzipan" not in everything_in(root.parent)


def test_a_mail_that_only_mentions_the_bot_s_address_is_kept_whole(root, on):
    line = on["email"].say("I told Bo to write to hermes@example.org today.\nBring the ladder.")
    assert "Bring the ladder" in section(root, line).body


def test_signal_s_polls_votes_contacts_and_an_admin_s_deletion_are_recorded(root, on):
    signal = on["signal"]
    poll = signal.say(
        to=FAMILY, pollCreate={"question": "Soup?", "allowMultiple": False, "options": ["Leek", "Pea"]}
    )
    target = {"targetSentTimestamp": int(poll.id)}
    vote = signal.say("", HOUSEMATE, FAMILY, pollVote=target | {"optionIndexes": [1], "voteCount": 1})
    card = {
        "name": {"given": "Bo", "family": "Lind"},
        "phone": [{"value": "+447700900123", "type": "MOBILE"}],
    }
    assert Page(section(root, poll).body).text.split() == ["Poll:", "Soup?", "-", "Leek", "-", "Pea"]
    assert (section(root, vote).body, section(root, vote).fields["reply_to"]) == ("Vote: Pea", poll.id)
    assert section(root, signal.say(contacts=[card])).body == "Contact: Bo Lind +447700900123"
    signal.say("", HOUSEMATE, FAMILY, adminDelete=target)
    assert wait_for(lambda: changes(root, poll), "the deletion") == [("deleted", "")]


@pytest.mark.parametrize("where", [None, FAMILY], ids=["answered", "unaddressed"])
def test_a_view_once_photo_on_signal_leaves_a_line_and_no_copy(root, on, where):
    on["signal"].settle()
    found = section(
        root, on["signal"].say("", OWNER, where, file=replace(PHOTO, name="once.jpg"), viewOnce=True)
    )
    assert (found.kind, found.fields["disappears"]) == ("text", "yes")
    assert "view-once" in found.body
    assert "once.jpg" not in everything_in(root.parent)


def test_a_break_in_signal_s_stream_is_a_gap(root, on):
    flush(root, on["signal"])
    on["signal"].hang_up()
    assert "was not recording" in entry(root / "signal/Ada", kind="gap").body
    on["signal"].settle()


@pytest.mark.parametrize("name", ["slack", "discord"])
def test_sixty_threads_are_filled_in_and_a_failure_repeats_none(root, on, name):
    platform, asked = on[name], []
    openings = [platform.say(f"Topic {n}", HOUSEMATE, FAMILY) for n in range(60)]
    for opening in openings if name == "discord" else ():
        platform.open_thread(opening, opening.text)
    flush(root, platform)

    def refuses(request):
        thread = request.query.get("ts") or request.path.split("/")[-2]
        asked.extend(each.id for each in openings if each.id == thread)
        return len(asked) == 55 and asked[-1] == thread

    platform.minute, platform.refuses = 5, refuses
    places = [{"channel_id": each.id} if name == "discord" else {"reply_to": each} for each in openings[::-1]]
    with platform.away():  # For a line that it hears live, Hermes's Slack adapter reads the thread itself.
        lines = [platform.say("In a thread", HOUSEMATE, FAMILY, **place) for place in places]
    section(root, lines[-1])
    recorded = entries(root / name)
    assert [each.id for each in recorded if each.body == "In a thread"] == [line.id for line in lines]
    assert "gap" not in {each.kind for each in recorded}
    assert asked[55] == asked[54], "after the failure it did not go on from the same thread"
    assert 60 < len(asked) < 70
    platform.settle()


@pytest.mark.parametrize("name", ["mattermost", "signal", "email"])
def test_what_hermes_send_sends_is_recorded(stage, root, on, name):
    flush(root, on[name])
    # Hermes takes a Mattermost chat's id only once its directory lists it, so that goes to the home chat.
    address = name if name == "mattermost" else f"{name}:{on[name].chat_id(OWNER)}"
    stage.home.run("send", "--to", address, f"The backup on {name} is done")
    found = entry(root, f"The backup on {name} is done")
    assert (found.kind, found.note.parent.name.lower()) == ("reply", "ada")


def test_a_burn_on_read_post_on_mattermost_is_marked(root, on):
    line = on["mattermost"].say("The code is 4711", HOUSEMATE, FAMILY, type="burn_on_read")
    assert section(root, line).fields["disappears"] == "yes"


def test_someone_whom_a_discord_role_admits_has_their_files_copied(root, on):
    line = on["discord"].say("", COUSIN, FAMILY, file=PHOTO)
    assert section(root, line).file == PHOTO.content


def test_a_first_private_message_during_a_break_on_discord_is_found(root, on):
    with on["discord"].away():
        line = on["discord"].say("Are you there?", AUNT)
    assert section(root, line).note.parent.name == "edda"
    on["discord"].settle()


def test_a_chat_that_whatsapp_moves_to_a_linked_id_keeps_its_folder(root, on):
    before = answered(on["whatsapp"], "Under my number", AUNT)
    on["whatsapp"].link(AUNT, "66554433221100@lid")
    after = answered(on["whatsapp"], "Under a linked id", AUNT)
    assert {section(root, line).note.parent.name for line in (*before, *after)} == {"Edda"}


def test_an_unaddressed_photo_on_whatsapp_is_copied(root, on):
    line = on["whatsapp"].say("Look", HOUSEMATE, FAMILY, file=PHOTO)
    assert section(root, line).file == PHOTO.content


def test_a_file_that_its_sender_took_away_stays_in_the_vault_but_is_not_exported(home, root, on):
    slack, mattermost = on["slack"], on["mattermost"]
    photos = {name: replace(PHOTO, name=f"{name}-mistake.jpg") for name in ("slack", "mattermost")}
    lines = {name: on[name].say("Wrong picture", HOUSEMATE, FAMILY, file=photos[name]) for name in photos}
    for line in lines.values():
        section(root, line)

    def exported(*options):
        home.run("chat-recorder", "export", "site", *options)
        site = everything_in(home.root / "site")
        return [name for name in photos if f"{name}-mistake" in site]

    slack.delete_files(lines["slack"])
    lines["mattermost"].raw |= {"metadata": {}, "file_ids": []}
    mattermost.edit(lines["mattermost"], "Wrong picture")
    mattermost.edit(lines["mattermost"], "Wrong picture")
    for name, line in lines.items():
        flush(root, on[name])
        assert changes(root, line) == [("edited", "Wrong picture")]
    assert exported("--everything") == ["slack", "mattermost"]
    assert exported() == []
    assert (
        "".join(page.read_text() for page in home.root.glob("site/chats/*/2*.html")).count("Wrong picture")
        == 2
    )


def test_an_edit_on_mattermost_brings_only_the_file_that_it_adds(root, on):
    mattermost = on["mattermost"]
    line = mattermost.say("One picture", HOUSEMATE, FAMILY, file=PHOTO)
    elsewhere = mattermost.say("", HOUSEMATE, SURGERY, file=replace(PHOTO, name="second.jpg"))
    section(root, line)
    line.raw["metadata"]["files"] += elsewhere.raw["metadata"]["files"]
    mattermost.edit(line, "Two pictures")
    mattermost.edit(line, "Two fine pictures")
    flush(root, mattermost)
    own = [each for each in entries(root) if each.id.startswith(line.id) and each.kind == "image"]
    assert [each.fields["file_name"] for each in own] == [PHOTO.name, "second.jpg"]


def test_on_signal_a_change_after_a_reload_names_the_first_version(root, home, on):
    signal = on["signal"]
    line = signal.say("At four", HOUSEMATE, FAMILY)
    signal.edit(line, "At five")
    wait_for(lambda: changes(root, line), "the edit")
    home.reload_plugins()
    signal.edit(line, "At six")
    signal.delete(line)
    flush(root, signal)
    assert changes(root, line) == [("edited", "At five"), ("edited", "At six"), ("deleted", "")]
