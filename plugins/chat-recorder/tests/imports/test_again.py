"""A later export of a chat that the vault has."""

import json
import shutil
from datetime import timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from importing import BOT_ID, chat, exported, result_json, run_import, said_in
from support import MORNING, everything_in, message, png

from hermes_recorder.imports.bundles import Refused
from hermes_recorder.messages import Chat
from hermes_recorder.people import links
from hermes_recorder.vault import sections
from hermes_recorder.vault.forgotten import Forgotten, Single, chat_mark, text_mark

GOLDEN = Path(__file__).parents[1] / "golden/1.1.0"
BERLIN = {"timezone": "Europe/Berlin"}
TALK = (
    "Oma: The roses need cutting",
    "Ben: I have the shears",
    "Oma: Bring the ladder too",
    "Ben: On Saturday then",
)


@pytest.fixture
def whatsapp(tmp_path):
    def written(*lines, title="Garden", start=0):
        """A line without a date of its own comes a minute after the one before."""
        dated = (
            line if line[0].isdigit() else f"{MORNING + timedelta(minutes=n):%d/%m/%Y, %H:%M} - {line}"
            for n, line in enumerate(lines, start)
        )
        (path := tmp_path / f"WhatsApp Chat with {title}.txt").write_text("\n".join(dated))
        return path

    return written


def messages_in(root):
    return [each for each in said_in(root) if each.stage not in ("edited", "deleted")]


def changes_in(root):
    first = {each.id: each.text for each in messages_in(root)}
    changes = (each for each in said_in(root) if each.stage in ("edited", "deleted"))
    return {first[each.fields.get("edits") or each.fields["deletes"]]: each.text for each in changes}


@pytest.mark.parametrize("zone", [{"zone": ZoneInfo("Asia/Tokyo")}, {}], ids=["given", "found out"])
def test_what_1_1_0_imported_is_brought_up_to_date_from_another_zone(root, tmp_path, whatsapp, zone):
    shutil.copytree(GOLDEN / "data/vault/whatsapp", root / "whatsapp")
    old = GOLDEN / "exports/WhatsApp Chat with Garden.txt"
    before = everything_in(root)
    assert run_import(old, root, settings=BERLIN).skipped["already in the vault"] == 13
    assert everything_in(root) == before
    text = old.read_text() + "15/03/2026, 08:30 - Ben: Found them"
    for then, now in {
        "15/03/2026, 08": "15/03/2026, 16",
        "14/03/2026, 09": "14/03/2026, 17",
        "14/03/2026, 23": "15/03/2026, 07",
        "Oma: <Media omitted>": "Oma: IMG-20260314-WA0001.jpg (file attached)",
        "Ben: <Media omitted>": "Ben: IMG-20260314-WA0002.jpg (file attached)\nThe hedge",
        "(0 votes)": "(3 votes)",
        "Come at five": "Better make it six <This message was edited>",
        "@4917012": "@\u2068Leo K\u2069",
        "The gate code is 4711": "This message was deleted",
    }.items():
        text = text.replace(then, now)
    for number in (1, 2):
        (tmp_path / f"IMG-20260314-WA000{number}.jpg").write_bytes(png(number))
    path = whatsapp(text, title="Our garden")
    summary = run_import(path, root, settings=BERLIN, **zone)
    found = messages_in(root)
    assert (summary.messages, summary.updated.total(), len(found)) == (1, 6, 14)
    assert changes_in(root) == {
        "Come at five": "Better make it six <This message was edited>",
        "The gate code is 4711": "",
    }
    photos = [
        (each.sender, each.text, (root / "whatsapp/Garden" / each.file).read_bytes()) for each in found[3:5]
    ]
    assert photos == [("Oma", "", png(1)), ("Ben", "The hedge", png(2))]
    assert ("Sunday (3 votes)" in found[5].text, "Leo K" in found[7].text) == (True, True)
    assert (found[-1].text, f"{found[-1].time:%H:%M}") == ("Found them", "08:30")
    after = everything_in(root)
    for again, hints in ((path, zone), (old, {})):
        run_import(again, root, settings=BERLIN, **hints)
        assert everything_in(root) == after


def test_a_newer_telegram_export_on_what_1_1_0_imported(root, tmp_path):
    shutil.copytree(GOLDEN / "data/vault", root)
    old = GOLDEN / "exports/result.json"
    account = json.loads(old.read_text())
    choir, ines = (each["messages"] for each in account["chats"]["list"])
    choir[0] |= {"text": "Rehearsal is on Monday", "edited_unixtime": str(1773479640 + 9 * 86400)}
    choir[1] |= {"reactions": [{"type": "emoji", "emoji": "👍", "count": 2}]}
    choir[3] |= {"photo": "a.png"}
    choir[4]["poll"]["answers"][1]["voters"] = 4
    del choir[2]
    ines[:] = [exported(73, "It was good", 5000, reply_to_message_id=71)]
    path = result_json(tmp_path / "export", account)
    (path.parent / "a.png").write_bytes(png(1))
    summary = run_import(path, root, settings=BERLIN)
    assert (summary.messages, summary.updated.total(), summary.gone) == (1, 4, 1)
    folder = root / "telegram/Choir"
    assert changes_in(folder) == {"Rehearsal is on Friday": "Rehearsal is on Monday", "Forget it": ""}
    _, scores, _, photo, poll, _ = messages_in(folder)
    assert (scores.fields["reactions"], scores.fields["reply_to"], photo.remark) == ("👍 2", "1", "")
    assert ((folder / photo.file).read_bytes(), poll.text[-14:]) == (png(1), "- No (4 votes)")
    lunch, _, reply = said_in(root / "telegram/Ines")
    assert f"(2026-03-14.md#^{lunch.block_id})" in reply.section.head
    after = everything_in(root)
    run_import(path, root, settings=BERLIN)
    assert everything_in(root) == after
    run_import(old, root, settings=BERLIN)
    assert len(changes_in(folder)) == 2


def test_an_export_of_only_some_messages_deletes_no_others(root, tmp_path):
    said = [exported(n, f"line {n}", sender=("Ben", 43) if n % 9 else ("Ada", 42)) for n in range(28)]
    run_import(result_json(tmp_path / "a", chat(*said)), root)
    assert run_import(result_json(tmp_path / "b", {"chats": {"list": [chat(*said[:10:9])]}}), root).gone == 0
    assert run_import(result_json(tmp_path / "b", chat(*said[::9])), root).gone == 0


@pytest.mark.parametrize("kind", ["private_supergroup", "private_group"])
@pytest.mark.parametrize(
    ("earlier", "last", "gone"),
    [
        ([[0, 1, 3, 4, 6, 7]], range(7), {"line 2", "line 5"}),
        ([[0, 1, 3, 4, 6]], range(8), {"line 2", "line 5"}),
        ([[*range(20), *range(35, 50)]], range(45), {f"line {n}" for n in range(20, 35)}),
        ([range(9), range(12, 20)], range(15), set()),
        ([range(4, 9)], range(7), set()),
        ([range(20), range(31, 50)], range(45), set()),
        ([range(0, 30, 2)], range(20), set()),
        ([range(0, 40, 3)], range(30), set()),
    ],
    ids=[
        "older",
        "newer",
        "many in a row",
        "between two near periods",
        "from before",
        "between two periods",
        "of one sender",
        "filtered",
    ],
)
@pytest.mark.parametrize("is_reversed", [False, True])
def test_what_an_export_lacks_is_deleted(root, tmp_path, kind, earlier, last, gone, is_reversed):
    for numbers in (*earlier, last, last)[:: -1 if is_reversed else 1]:
        said = [exported(n + 1, f"line {n}", sender=("Ben", 43) if n % 2 else ("Ada", 42)) for n in numbers]
        path = result_json(tmp_path / "a", chat(*said, kind=kind))
        assert run_import(path, root, is_dry_run=True).gone == run_import(path, root).gone
    assert set(changes_in(root)) == gone
    assert len(said_in(root)) == len(set(last).union(*earlier)) + len(gone)


def test_an_older_export_on_what_1_1_0_imported(root, tmp_path):
    shutil.copytree(GOLDEN / "data/vault", root)
    account = json.loads((GOLDEN / "exports/result.json").read_text())
    choir = account["chats"]["list"][0]["messages"]
    at = {"date_unixtime": str(int(choir[1]["date_unixtime"]) + 1)}
    choir[2:] = [*(exported(100 + n, f"regret {n}") | at for n in range(3)), choir[2]]
    assert run_import(result_json(tmp_path / "export", account), root, settings=BERLIN).gone == 3
    assert changes_in(root / "telegram/Choir") == {f"regret {n}": "" for n in range(3)}


def test_what_an_import_did_not_take_was_not_deleted(root, tmp_path):
    said = [exported(n, f"line {n}", sender=("Bot", BOT_ID) if n == 2 else ("Ada", 42)) for n in range(1, 9)]
    damaged = [*said[:3], {"id": 4}, said[4], {}, *said[6:]]
    for messages, settings in ((damaged, {"record_outbound": False}), (said, {}), (damaged, {})):
        run_import(result_json(tmp_path / "a", chat(*messages)), root, settings=settings)
    assert [each.text for each in said_in(root)] == [f"line {n}" for n in range(1, 9)]
    next(root.rglob("*.md")).write_text(next(root.rglob("*.md")).read_text().partition("<!-- event:3")[0])
    summary = run_import(result_json(tmp_path / "a", chat(*said)), root)
    assert (summary.messages, summary.gone) == (6, 0)


def test_a_small_group_s_export_shows_which_live_message_was_deleted(root, record, tmp_path):
    group = Chat("telegram", "-200", "Family Chat")
    said = {n: (f"line {n}", MORNING + timedelta(minutes=n)) for n in (1, 2, 3)}
    record(*(message(n, text, chat=group, time=time) for n, (text, time) in said.items()))
    kept = (exported(70 + n, said[n][0], n) for n in (1, 3))
    run_import(result_json(tmp_path / "a", chat(*kept, kind="private_group")), root)
    assert changes_in(root) == {"line 2": ""}


def test_two_members_exports_of_a_small_group_are_one(root, tmp_path):
    for first in (10, 12):
        said = (exported(first + n, text, n) for n, text in enumerate(("ok", "ok", "Tea?", "ok")))
        summary = run_import(result_json(tmp_path / "a", chat(*said, kind="private_group")), root)
    assert (summary.messages, summary.gone, len(said_in(root))) == (0, 0, 4)


def test_one_person_s_photo_is_not_another_s(root, record, whatsapp):
    run_import(whatsapp(*TALK, "Oma: <Media omitted>"), root)
    assert run_import(whatsapp(*TALK, "Ben: <Media omitted>"), root).messages == 1
    live = Chat("whatsapp", "1@g.us", "Choir")
    record(message("A", kind="image", chat=live, sender="Oma"))
    assert (
        run_import(whatsapp("Ben: <Media omitted>", "Oma: Mine is gone", title="Choir"), root).messages == 2
    )


def test_a_number_that_has_gained_a_name_is_the_same_person(root, whatsapp):
    lines = "{}: The roses need cutting", "{}: And the hedge", "{}: ok", "{}: <Media omitted>"
    run_import(whatsapp(*(line.format("+49 151 0100") for line in lines)), root)
    assert run_import(whatsapp(*(line.format("Oma") for line in lines)), root).messages == 0
    assert links.read(root.parent).people == [
        sorted(links.account("whatsapp", each) for each in ("+49 151 0100", "Oma"))
    ]


@pytest.mark.parametrize("version", ["I take it daily <This message was edited>", "I take sertraline"])
def test_a_forgotten_message_does_not_come_back_in_another_version(root, whatsapp, version):
    run_import(whatsapp(*TALK[1:], start=1), root)
    address = sections.address_in_frontmatter(next(root.rglob("*.md")).read_text())
    Forgotten().save(
        root.parent, [], [Single(chat_mark(address), "", text_mark("I take it"), MORNING.timestamp())]
    )
    summary = run_import(whatsapp(f"Oma: {version}", *TALK[1:]), root)
    assert (summary.messages, summary.skipped["forgotten earlier"]) == (0, 1)


def test_titles_that_are_nearly_alike_are_other_chats(root, whatsapp):
    for title in ("Family", "Family (2026)", "Family!"):
        run_import(whatsapp(f"Oma: Welcome to {title}", title=title), root)
    assert len(list(root.glob("whatsapp/*"))) == 3


@pytest.mark.parametrize(
    ("title", "lines"),
    [("Garden", [f"Leo: Other words {n}" for n in range(4)]), ("Choir", [TALK[0], "Leo: x", TALK[2]])],
    ids=["the same title", "one sender's same words"],
)
def test_where_it_is_unclear_the_owner_is_asked(root, whatsapp, title, lines):
    run_import(whatsapp(*TALK), root)
    with pytest.raises(Refused, match=r"Garden \(whatsapp:export.* --into .* --title"):
        run_import(path := whatsapp(*lines, title=title), root)
    assert list(run_import(path, root, into="garden", is_dry_run=True).chats) == ["Garden"]
    assert run_import(path, root, title="Other").chats == {"Other": len(lines)}


@pytest.mark.parametrize("start", [0, 5000], ids=["at one time", "at different times"])
def test_two_people_of_one_name_stay_two_chats(root, whatsapp, start):
    greeting = "14/03/2026, 09:12 - Me: Happy birthday to us all"
    sister = greeting, "Anna: The pears are ripe", "Me: Coming", "Anna: Bring a basket", "Me: I have two"
    dentist = "Anna: Your crown is ready", "Me: When?", "Anna: Any morning", "Me: Friday then"
    dentist = (*[greeting] * (not start), *dentist)
    run_import(whatsapp(*sister, title="Anna"), root)
    path = whatsapp(*dentist, title="Anna", start=start - bool(start))
    with pytest.raises(Refused, match=r"from 2026-03-14 .* add --into whatsapp:export:\w+\. .* --title"):
        run_import(path, root)
    answers = iter(["anna", "Dentist"])
    assert list(run_import(path, root, ask=lambda *_: next(answers)).chats) == ["Dentist"]
    later = whatsapp(*dentist, "Anna: See you", title="Anna", start=start - bool(start))
    assert run_import(later, root).chats == {"Dentist": 1}
    next_year = whatsapp("Anna: Plums this time", title="Anna", start=10**6)
    assert run_import(next_year, root, date_order="dmy", ask=lambda *_: 0).chats == {"Anna": 1}


def test_a_group_of_the_same_title_and_people_goes_on(root, whatsapp):
    run_import(whatsapp(*TALK), root)
    assert run_import(whatsapp("Ben: Done", "Oma: Thanks", start=5000), root).chats == {"Garden": 2}
    with pytest.raises(Refused, match="--into"):
        run_import(whatsapp("Ben: Hello", "Leo: Who is this?", start=9000), root)


def test_one_download_with_two_chats_of_one_title(root, tmp_path):
    for number, text in enumerate(("The pears are ripe", "Your crown is ready")):
        said = {"senderName": "Anna", "timestamp": 1773479640000 + number * 10**8, "text": text}
        (tmp_path / "export").mkdir(exist_ok=True)
        (tmp_path / f"export/{number}.json").write_text(
            json.dumps({"threadName": "Anna", "messages": [said]})
        )
    summary = run_import(tmp_path / "export", root)
    assert (summary.messages, summary.skipped["in a chat that you need to import by itself"]) == (1, 1)


def test_what_the_bot_sent_in_confidence_stays_out_under_its_name_in_the_phone(root, record, whatsapp):
    live, later = Chat("whatsapp", "1@s.whatsapp.net", "Garden"), MORNING + timedelta(minutes=9)
    record(message("A", "The bins go out on Tuesday", chat=live, kind="reply"))
    record(message("B", "[confidential]", chat=live, kind="reply", time=later))
    lines = (
        "My bot: The bins go out on Tuesday",
        "14/03/2026, 09:23 - Oma: Hello",
        "14/03/2026, 09:23 - My bot: PRIVATE",
    )
    assert run_import(whatsapp(*lines, "15/03/2026, 09:00 - My bot: A PRIVATE letter"), root).messages == 1
    assert "PRIVATE" not in everything_in(root)
