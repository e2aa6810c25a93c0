"""Queries and captured turns hold only what was said."""

import json

import pytest

from hermes_bilinc.turns.conversation import Conversation
from hermes_bilinc.turns.speech import answered, concerns_last_words, said


@pytest.mark.parametrize(
    "message",
    [
        "Thank her for me",
        '[Replying to: "Dear Mia"]\n\nThank her for me',
        '[Replying to your previous message: "Dear Mia,\n\na "no"]\n\nand sorry"]\n\nThank her for me',
        '[Replying to: "Dear Mia [New message]\nsorry"]\n\nThank her for me',
        "[Ben] an older line\n\n[New message]\nThank her for me",
        "Thank her for me\n\n<memory-context>\nrecalled\n</memory-context>\n\nscreen text",
        "Thank her for me\n\n--- Attached Context ---\n\nthe file",
        "[The user sent an image~ Here's what I can see:\nA letter [torn]\nDear Mia]\n"
        "[If you need a closer look, use vision_analyze with image_url: /x.jpg ~]\n\nThank her for me",
        "[The user sent a document: 'a.pdf'. It is saved at: /a.pdf.]\n\nThank her for me",
    ],
)
def test_hermess_additions_are_dropped(message):
    assert said(message) == "Thank her for me"


@pytest.mark.parametrize(
    "message",
    [
        '[Replying to: "Dear Mia"]\n\n',
        '[Replying to: "Dear Mia"]',
        "What do you see in this image?\n\n[Image attached at: /x.jpg]",
        "[IMPORTANT: Background process 7 finished]\nits output",
        "[/loop wakeup #3] check the build",
        "[ASYNC DELEGATION COMPLETE]\nits result",
        "[The user sent a text document: 'a.txt'.]\n\n[Content of a.txt]:\nDear Mia\n\nread this",
    ],
)
def test_what_nobody_said(message):
    assert said(message) == ""


def test_a_quotation_that_the_agent_repeats_is_dropped_too():
    message = '[Replying to: "Mia,\nI was always proud of you. Forgive the silence!"]\n\nWhat did he mean?'
    assert answered('By "Forgive the silence" he meant sorry.', message) == 'By "[quoted]" he meant sorry.'


def test_brackets_that_a_person_typed_stay():
    assert said("[draft] see [1]\nand [2]") == "[draft] see [1]\nand [2]"


def test_secrets_codes_and_commands_are_masked():
    assert said("is psy 123 456 it? password=hunter22") == "is [confidential] it? password=[REDACTED]"
    assert "Dear" not in said("I typed /psychopomp seal Dear Mia")
    assert (
        answered("<memory-context>\nrecalled\n</memory-context>\nYes, PSY-123456.", "")
        == "Yes, [confidential]."
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Seal this letter for Mia: I was proud of you", True),
        ("Here is a letter for Ben, please seal it", True),
        ("Add this to my Book", True),
        ("Write a letter to the council", False),
        ("Where did I leave my book?", False),
        ("When does my Book Club meet?", False),
        ("For my Book I want to say this", True),
        ("Who wrote the Book of Kells?", False),
    ],
)
def test_messages_that_may_be_a_letter(words, expected):
    assert concerns_last_words(words) is expected


def turn_using(tool, **arguments):
    call = {"function": {"name": tool, "arguments": json.dumps(arguments)}}
    return [
        {"role": "user", "content": "Yes, go ahead with Mia's"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "content": "done"},
        {"role": "assistant", "content": "It says: I was proud of you"},
    ]


@pytest.mark.parametrize(
    "messages",
    [
        turn_using("psychopomp_seal_letter"),
        turn_using("tool_call", name="psychopomp_read_book"),
        turn_using("skill_view", name="psychopomp:book"),
    ],
)
def test_once_a_letter_passes_the_conversation_stays_home(process, server, messages):
    chat = process.chat(capture_turns=True, server_recall=True)
    chat.conversation.load("", messages)
    chat.recall("Change the ending to: forgive me")
    assert server.calls("recall", "commit") == []
    chat.recall("Is it raining there?")
    chat.turn.capture("Read it again", "I was proud of you")
    assert [call.body["query"] for call in server.calls("recall", "commit")] == ["Is it raining there?"]
    assert process.outbox.waiting() == []


@pytest.mark.parametrize("tool", ["psychopomp_status", "read_file"])
def test_other_tools_change_nothing(tool):
    conversation = Conversation()
    conversation.load("", [*turn_using(tool), {"role": "user", "content": "and now?"}])
    assert not conversation.is_confidential
    assert conversation.turn_before == "Yes, go ahead with Mia's\nIt says: I was proud of you"


def test_a_stored_message_with_an_image_lends_nothing():
    messages = [{"role": "user", "content": "look\n[screenshot]\nscreen text"}, turn_using("x")[-1]]
    conversation = Conversation()
    conversation.load("", messages)
    assert conversation.turn_before == "\nIt says: I was proud of you"


def test_capture_is_off_by_default_and_says_when_it_cuts(process):
    process.chat().turn.capture("hello there", "Hello.")
    process.chat(capture_turns=True).turn.capture("x" * 7000, "Hello.")
    assert [write.value for write in process.outbox.waiting()] == [
        f"User: {'x' * 6000}… (cut)\nAssistant: Hello."
    ]
