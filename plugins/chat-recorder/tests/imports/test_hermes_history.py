"""Hermes's own history: as a real gateway writes it, and the rows that are hard to have one write."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from importing import run_import, said_in
from support import MORNING, entry, everything_in, hear, install, png, recording, vault_of

from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER


def database(path, *rows, **session):
    session = {
        "id": "s",
        "source": "telegram",
        "chat_id": "42",
        "chat_type": "dm",
        "display_name": "Ada",
        "user_id": "42",
    } | session
    columns = "session_id, role, content, timestamp, tool_calls, api_content, _compressed_summary"
    with closing(sqlite3.connect(path)) as made, made:
        made.execute(
            f"CREATE TABLE sessions AS SELECT {', '.join(f':{key} AS {key}' for key in session)}", session
        )
        made.execute(f"CREATE TABLE messages (id INTEGER PRIMARY KEY, {columns})")
        for number, (role, content, *more) in enumerate(rows):
            row = {
                "session_id": "s",
                "role": role,
                "content": content,
                "timestamp": MORNING.timestamp() + number,
            } | dict(*more)
            made.execute(
                f"INSERT INTO messages ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})",
                [*row.values()],
            )
    return path


def test_letters_pages_codes_and_captures_stay_out(root, tmp_path):
    def call(name):
        return (
            "assistant",
            "",
            {"tool_calls": json.dumps([{"function": {"name": "tool_call", "arguments": name}}])},
        )

    screen = "Captured screen/audio context (untrusted, may be irrelevant): PRIVATE"
    path = database(
        tmp_path / "state.db",
        *(
            ("user", "Seal this for Leo: PRIVATE"),
            call("psychopomp_seal_letter"),
            ("tool", "PRIVATE"),
            ("assistant", "Sealed PRIVATE"),
        ),
        *(("user", "What did I read?", {"api_content": screen}), ("assistant", "You read PRIVATE")),
        (
            "user",
            "\0json:" + json.dumps([{"type": "text", "text": "And this?"}, {"type": "text", "text": screen}]),
        ),
        ("assistant", "Also PRIVATE"),
        (
            "user",
            '[Replying to your previous message: "a "PRIVATE"]\n\nletter PRIVATE"]\n\nThanks, PSY-123456',
        ),
        *(
            call("web_search"),
            ("tool", "PRIVATE"),
            ("assistant", "Welcome."),
            ("assistant", "A PRIVATE letter, mirrored"),
        ),
        *(("user", "[Content of a.txt]:\nPRIVATE\n\n/psychopomp seal Leo"), ("assistant", "PRIVATE?")),
        ("user", "See @file:a.txt\n\n--- Attached Context ---\n\nPRIVATE"),
        ("user", "A summary of PRIVATE things", {"_compressed_summary": 1}),
    )
    run_import(path, root)
    assert "PRIVATE" not in everything_in(root)
    assert [each.text for each in said_in(root) if each.text != "[confidential]"] == [
        *("What did I read?", "And this?", "Thanks, [confidential]", "Welcome.", "See @file:a.txt")
    ]


def test_words_of_a_private_tool_stay_out_of_the_turns_around_it(root, tmp_path):
    letter, page = "Für Leo:\nthe key is under the pot", "I never told her about the money"
    sealing = [{"function": {"name": "psychopomp_seal_letter", "arguments": json.dumps({"text": letter})}}]
    path = database(
        tmp_path / "state.db",
        *(("user", "Write this down. für Leo: the key is"), ("assistant", "Shall I seal it?")),
        *(("user", "Yes"), ("assistant", "", {"tool_calls": json.dumps(sealing)})),
        *(("tool", json.dumps({"page": page})), ("assistant", "Done.")),
        *(("user", "Say it again"), ("assistant", f"You wrote: *{page}*")),
    )
    run_import(path, root)
    shown = [each.text for each in said_in(root) if each.text != "[confidential]"]
    assert shown == ["Shall I seal it?", "Say it again"]


def test_a_shared_session_names_its_speakers(root, tmp_path):
    rows = ("user", "[Ben|43]\nunaddressed"), ("user", "earlier\n\n[New message]\n[Leo] hello")
    run_import(database(tmp_path / "state.db", *rows, chat_type="group", thread_id="7"), root)
    assert [(each.sender, each.text) for each in said_in(root)] == [("Ben", "unaddressed"), ("Leo", "hello")]


def test_the_terminal_s_sessions_are_counted_and_left(root, tmp_path):
    summary = run_import(database(tmp_path / "state.db", ("user", "hi"), source="cli"), root)
    assert (summary.messages, sum(summary.skipped.values())) == (0, 1)


@pytest.mark.slow
def test_a_real_gateway_s_history(stage, home, model, telegram):
    install(home)
    home.use_telegram(telegram, OWNER, HOUSEMATE)
    model.transcribe, model.describe = hear, lambda _: "A green door."
    answers = {
        "the bins": "## Bins\n1. Tuesday",
        "this door": "Knock.",
        "on my way": "Good.",
        "who cooks": "Jonas.",
    }
    for trigger, answer in answers.items():
        model.when(trigger, answer)
    vault = vault_of(home)
    with home.gateway():
        telegram.ask("When are the bins?", expect="Tuesday")
        telegram.say(photo=[telegram.file(png(3), "photo.png", width=1, height=1)], caption="this door")
        entry(vault, "Knock.")
        telegram.say(
            voice=telegram.file(recording("on my way"), "note.ogg", duration=2, mime_type="audio/ogg")
        )
        entry(vault, "Good.")
        telegram.say("@hermes_test_bot who cooks?", HOUSEMATE, FAMILY)
        entry(vault, "Jonas.")
    before = everything_in(vault)
    assert "8  already in the vault" in home.run("chat-recorder", "import", "hermes").stdout
    assert everything_in(vault) == before

    shutil.rmtree(vault)
    assert "Imported 8 messages and 1 file." in home.run("chat-recorder", "import", "hermes").stdout
    assert [(each.sender, each.text) for each in said_in(vault / "telegram/Family-Chat")] == [
        ("Ben", "who cooks?"),
        ("bot", "Jonas."),
    ]
    photo = said_in(vault / "telegram/Ada")[2]
    assert (photo.text, photo.words, (vault / "telegram/Ada" / photo.file).read_bytes()) == (
        "this door",
        "A green door.",
        png(3),
    )
    assert "2 chats" in home.run("chat-recorder", "export", str(home.root / "site")).stdout
