"""WhatsApp's export, as phones really write it."""

import zipfile
from datetime import timedelta

import pytest
from importing import run_import, said_in
from support import MORNING, everything_in, message, png

from hermes_recorder.forgetting.plan import Plan, Wish
from hermes_recorder.imports.bundles import Refused
from hermes_recorder.imports.whatsapp import title_in
from hermes_recorder.messages import Chat
from hermes_recorder.search.catalog import Catalog
from hermes_recorder.vault import Vault


@pytest.fixture
def export(tmp_path):
    def written(text, name="WhatsApp Chat with Oma.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return written


def archive(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2026, 21:05 - ",
        "3/14/26, 9:05\u202fPM - ",
        "\ufeff14.03.26, 21:05 - ",
        "14.03.26, 9:05 abends - ",
        "14/3/2026, 9:05\xa0p.\xa0m. - ",
        "14-03-2026 21:05 - ",
        "2026-03-14, 9:05 p.m. - ",
        "14.3.2026 klo 21.05 - ",
        "14/03/2026 à 21:05 - ",
        "2026/3/14 晚上9:05 - ",
        "2026. 3. 14. 오후 9:05 - ",
        "2026년 3월 14일 오후 9:05 - ",
        "\u200f١٤\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م - ",
        "14/3/69 21:05 - ",
        "21:05, 14/03/2026 - ",
        "[14/03/2026, 21:05:00] ",
        "\u200e[3/14/26, 9:05:00\u202fPM] ",
        "[14.03.26 г., 21:05:00] ~\u202f",
        "[2026/03/14 21:05:00] ",
        "14/03/2026 21:05:00: ",
        "14.03.26 21.05.00: ",
        "14. 3. 2026. 21:05:00 ",
        "14/03/26 9.05 malam - ",
    ],
)
def test_any_locale_s_date_and_clock(root, export, stamp):
    run_import(export(f"{stamp}Oma: at 6: one\r\n\r\ntwo\r\n"), root, settings={"timezone": "Europe/Berlin"})
    [entry] = said_in(root / "whatsapp/Oma")
    assert (entry.time.isoformat(), entry.sender, entry.text) == (
        "2026-03-14T21:05:00+01:00",
        "Oma",
        "at 6: one\ntwo",
    )


def test_midnight_noon_and_the_hour_that_comes_twice(root, export):
    clocks = ["12:05 AM", "2:50 AM", "2:10 AM", "12:05 PM"]
    run_import(
        export("".join(f"10/25/26, {c} - Oma: x\n" for c in clocks)),
        root,
        settings={"timezone": "Europe/Berlin"},
    )
    assert [f"{each.time:%H:%M%z}" for each in said_in(root)] == [
        "00:05+0200",
        "02:50+0200",
        "02:10+0100",
        "12:05+0100",
    ]


def test_an_ambiguous_file_names_the_flag(root, export):
    path = export("06/03/2017, 00:45 - Oma: one\n07/03/2017, 00:45 - Oma: two\n")
    with pytest.raises(
        Refused, match=r"Line 1 .* --date-order dmy if it is 06 March 2017 or --date-order mdy"
    ):
        run_import(path, root)
    assert not root.exists()
    run_import(path, root, date_order="mdy")
    assert [str(each.time.date()) for each in said_in(root)] == ["2017-06-03", "2017-07-03"]


@pytest.mark.parametrize("later", ["13/03/2017", "01/04/2017"], ids=["a day over 12", "time runs forwards"])
def test_any_line_can_settle_the_order(root, export, later):
    run_import(export(f"06/03/2017, 00:45 - Oma: one\n{later}, 00:45 - Oma: two\n"), root)
    assert str(said_in(root)[0].time.date()) == "2017-03-06"


def test_notices_repeats_marks_and_pasted_lines(root, export):
    lines = [
        "Messages and calls are end-to-end encrypted.",
        'Oma changed the subject to "Plan: B"',
        "\u202a+49 151 0100\u202c: ok",
        "\u202a+49 151 0100\u202c: ok",
        "Oma: *look*\n[12:30, 01/01/2020] Ben: pasted",
        "Oma: notes.txt (the long ones)",
    ]
    summary = run_import(export("".join(f"14/03/2026, 09:14 - {line}\n" for line in lines)), root)
    assert [(each.sender, each.text) for each in said_in(root)] == [
        *[("+49 151 0100", "ok")] * 2,
        ("Oma", "look\n[12:30, 01/01/2020] Ben: pasted"),
        ("Oma", "notes.txt (the long ones)"),
    ]
    assert summary.skipped["service messages"] == 2


@pytest.mark.parametrize(
    ("name", "line", "file"),
    [
        ("_chat.txt", "[14.03.26, 09:14:00] Oma: {} <attached>\nroses", "b.png"),
        ("_chat.txt", "\u200e[14.03.26, 09:14:00] Oma: roses \u200e<Anhang: {}>", "00000009-PHOTO-2026.png"),
        (
            "WhatsApp-Chat mit Garten.txt",
            "14.03.26, 09:14 - Oma: \u200e{} (Datei angehängt)\nroses",
            "a 1.png",
        ),
    ],
)
def test_media_come_along_and_a_second_import_changes_no_byte(root, tmp_path, name, line, file):
    path = archive(tmp_path / "WhatsApp Chat - Garten.zip", {name: line.format(file), file: png(1)})
    run_import(path, root)
    [entry] = said_in(root)
    assert (entry.kind, entry.text, (root / "whatsapp/Garten" / entry.file).read_bytes()) == (
        "image",
        "roses",
        png(1),
    )
    before = everything_in(root)
    assert (run_import(path, root).messages, everything_in(root)) == (0, before)


def test_it_joins_the_live_chat_of_that_title(root, record, export):
    record(
        message(
            "3EB0",
            "*Tomatoes* are in",
            chat=Chat("whatsapp", "1@s.whatsapp.net", "Oma"),
            time=MORNING,
            sender_id="1",
        )
    )
    run_import(export("14/03/2026, 09:10 - Oma: Hello\n14/03/2026, 09:13 - Oma: *Tomatoes* are in\n"), root)
    assert [each.text for each in said_in(root)] == ["Hello", "*Tomatoes* are in"]
    assert len(list(root.glob("whatsapp/*"))) == 1


@pytest.mark.parametrize(
    ("live", "kind", "line"),
    [
        ("", "image", "<Media omitted>"),
        ("The roses", "image", "<Medien ausgeschlossen>"),
        ("The roses", "image", "<Media omitted>\nThe roses"),
        ("", "voice", "\u200eAudio weggelassen"),
        ("The roses", "image", "The roses \u200eimage omitted"),
        ("At six", "text", "At six <This message was edited>"),
        ("At six", "text", "At six \u200e<Diese Nachricht wurde bearbeitet.>"),
        ("@4917012 are you in?", "text", "@\u2068Ben K\u2069 are you in?"),
    ],
)
def test_what_the_app_has_added_makes_no_new_message(root, record, export, live, kind, line):
    record(message("3EB0", live, chat=Chat("whatsapp", "1@s.whatsapp.net", "Oma"), kind=kind))
    summary = run_import(export(f"14/03/2026, 09:14 - Oma: {line}\n14/03/2026, 09:14 - Oma: New\n"), root)
    assert (summary.messages, summary.skipped["already in the vault"]) == (1, 1)


def test_lines_before_the_first_message_are_counted(root, export):
    summary = run_import(export("Our chat\n\n14/03/2026, 09:14 - Oma: Hello\n"), root)
    assert (summary.messages, +summary.skipped) == (1, {"lines before the first date": 1})


def test_an_iphone_s_notices_are_not_the_group_s_words(root, export):
    lines = [
        "Family: \u200eMessages and calls are end-to-end encrypted. Nobody else can read or listen to them.",
        "Oma: Hello",
        "Family: \u200eOma added Ben",
        "Ben: Roses \u200eimage omitted",
    ]
    run_import(export("".join(f"[14/03/2026, 09:14:00] {line}\n" for line in lines)), root)
    assert [(each.sender, each.text) for each in said_in(root)] == [
        ("Oma", "Hello"),
        ("Ben", "Roses image omitted"),
    ]


def test_a_forgotten_live_chat_does_not_come_back_by_its_title(root, record, export):
    record(message("3EB0", "Tomatoes", chat=Chat("whatsapp", "1@s.whatsapp.net", "Oma")))
    plan = Plan(Vault(root, data=root.parent), Wish(lambda *_: True), (), lambda paths, _: paths)
    plan.carry_out(MORNING + timedelta(days=1), Catalog(root, root.parent, None))
    assert run_import(export("14/03/2026, 09:14 - Oma: Tomatoes\n"), root).skipped["forgotten earlier"] == 1
    assert "Tomatoes" not in everything_in(root)


@pytest.mark.parametrize(
    "name",
    [
        "WhatsApp Chat with {}.txt",
        "WhatsApp Chat - {} (2).zip",
        "Chat de WhatsApp con {}.txt",
        "Чат WhatsApp с {}.zip",
        "{} ile WhatsApp Sohbeti.txt",
        "{}.txt",
    ],
)
@pytest.mark.parametrize("title", ["Tea with Oma", "Class 4 - Parents"])
def test_the_title_comes_from_the_name(name, title):
    assert title_in(name.format(title)) == title


def test_a_nameless_chat_needs_a_title(root, export):
    path = export("[14/03/2026, 09:14:00] Oma: x\n", "_chat.txt")
    with pytest.raises(Refused, match="--title"):
        run_import(path, root)
    assert run_import(path, root, title="Garden").chats == {"Garden": 1}


@pytest.mark.parametrize(
    ("name", "size", "reason"),
    [
        ("../x.jpg", 1, "leaves"),
        ("C:\\x.jpg", 1, "leaves"),
        ("/x.jpg", 1, "leaves"),
        ("x.jpg", 33 * 2**20, "too large"),
    ],
)
def test_a_bad_archive_is_refused(root, tmp_path, name, size, reason):
    path = archive(tmp_path / "a.zip", {"_chat.txt": "[14/03/2026, 09:14:00] Oma: x", name: bytes(size)})
    with pytest.raises(Refused, match=reason):
        run_import(path, root)
    assert not root.exists()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Dear diary\n", "not a chat's export"),
        ("1404/12/23, 09:14 - A: x\n", "Line 1: 1404/12/23"),
        ("14/03/2026, 9:14 usiku - A: x\n", "24-hour clock"),
        ("14/03/2026, 9:14 asubuhi - A: x\n14/03/2026, 9:14 usiku - A: x\n", "24-hour clock"),
    ],
)
def test_what_cannot_be_read_is_named(root, export, text, reason):
    with pytest.raises(Refused, match=reason):
        run_import(export(text), root)


def test_many_small_files_cannot_swell_an_archive_either(root, tmp_path):
    files = {f"{number}.jpg": bytes(2**22) for number in range(9)}
    with pytest.raises(Refused, match="200 times"):
        run_import(archive(tmp_path / "a.zip", {"_chat.txt": "[14/03/2026, 09:14:00] Oma: x"} | files), root)


def test_nor_can_one_file_that_is_named_again_and_again(root, tmp_path, export):
    (tmp_path / "a.jpg").write_bytes(bytes(2**22))
    with pytest.raises(Refused, match="10 times their size"):
        run_import(export("14/03/2026, 09:14 - Oma: a.jpg (file attached)\n" * 60), root)
    assert not root.exists()


def test_a_line_with_an_impossible_date_is_named_and_the_rest_imported(root, export):
    summary = run_import(
        export("".join(f"{day}/2026, 09:14 - A: x\n" for day in ("14/02", "31/02", "14/03"))), root
    )
    assert (summary.messages, summary.named["unreadable"]) == (2, ["line 2: its date or time does not exist"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_notices_nicknames_pastes_and_a_new_phone(root, tmp_path, encoding, line_end):
    text = (
        "[14.03.26, 09:00:00] Oma: \u200eOma created group “Plan: B”\n"
        "[14.03.26, 09:00:01] Garden: \u200eYou're in\n"
        "[14.03.26, 09:01:00] Ben „Bär“: She wrote:\n[02.01.25, 22:15:03] Ines: no\n"
        "16.03.2026 10:00 Tea: at Oma's\n"
        "[14.03.26, 09:02:00] Oma: \u200eOma waved\n"
        "[14.03.26, 09:03:00] Oma: I added salt\n"
        "15/03/2026, 08:00 - +1 555 0100 added you to a group in the community: Elm Road\n"
        "15/03/2026, 08:01 - Anna from the book group: New phone\n"
        "[15.03.26, 09:00:00] Oma: Again:\n[14.03.26, 09:03:00] Oma: I added salt\n"
    )
    (path := tmp_path / "WhatsApp Chat - Garden.txt").write_bytes(
        text.replace("\n", line_end).encode(encoding)
    )
    summary = run_import(path, root)
    assert [(each.sender, each.text.count("\n")) for each in said_in(root)] == [
        *(("Ben „Bär“", 2), ("Oma", 0), ("Anna from the book group", 0), ("Oma", 1))
    ]
    assert (summary.skipped["service messages"], summary.remarks.total()) == (4, 3)


def test_the_file_names_the_chat_and_not_its_folder(root, tmp_path):
    (tmp_path / "whatsapp").mkdir()
    for name in ("grandad", "landlord"):
        (path := tmp_path / f"whatsapp/{name}.txt").write_text(f"18/03/2024, 10:00 - {name}: Hello")
        assert run_import(path, root).chats == {name: 1}


def test_what_was_sent_under_a_timer_is_marked(root, export):
    lines = (
        "Oma: a",
        "Oma turned on disappearing messages.",
        "Oma: b",
        "You turned off disappearing messages.",
        "Oma: c",
    )
    run_import(export("".join(f"14/03/2026, 09:14 - {line}\n" for line in lines)), root)
    assert [each.text for each in said_in(root) if "disappears" in each.fields] == ["b"]
