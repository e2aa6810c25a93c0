import json

import pytest

from shared.runtime.forgetting.sentences import rewritten, sentences, without
from shared.runtime.forgetting.sought import Copies, Words
from shared.runtime.privacy.markers import conceal_typed

LETTER = "Dear Sam,\nI forgave you long ago for sinking the boat at Kiel. Look after your mother.\nLove, Ada"


@pytest.mark.parametrize(
    ("typed", "text", "found"),
    [
        (
            "that I take sertraline",
            "Hello. I'm taking Sertraline 50mg! Bye.",
            ["I'm taking Sertraline 50mg!"],
        ),
        (
            "take sertraline",
            "I take one pill. It is sertraline. Bye.",
            ["I take one pill.", "It is sertraline."],
        ),
        ("take sertraline", "I take the bus.", []),
        ("art", "The party starts.", []),
        ('"red door"', "The door is red. A red door!", ["A red door!"]),
        ("strasse muller", "Müller wohnt in der Straße.", ["Müller wohnt in der Straße."]),
        ("Kessel", "Der Heizkessel ist kaputt. Bis dann.", ["Der Heizkessel ist kaputt."]),
        ("Kessel", "Der Kesselraum ist zu. Der Sessel nicht.", ["Der Kesselraum ist zu."]),
        ('"Kessel" Raum', "Der Sessel ist im Raum.", []),
        ("board", "The keyboard is on the desk.", []),
        ("护照", "你好。护照在抽屉里。再见", ["护照在抽屉里。"]),
        ("zebra-7731", "code ZEBRA-7731 \r\nnext", ["code ZEBRA-7731"]),
    ],
)
def test_typed_words_find_their_sentences(typed, text, found):
    assert Words(typed).sentences_in(text) == found


def test_a_letter_is_known_by_its_copies_and_while_it_is_drafted_by_its_rewordings():
    copy, other = (
        "Here: I forgave you long ago for sinking the boat.",
        "Is the boat insured? I would like to know.",
    )
    draft = "Tell Sam that I forgive him about the boat."
    assert Copies([LETTER]).sentences_in(f"{copy} {draft} {other}") == [copy]
    assert Copies([LETTER], drafts=True).sentences_in(f"{copy} {draft} {other}\nLove, Ada") == [
        copy,
        draft,
        "Love, Ada",
    ]


def test_a_letter_is_not_known_by_a_compound_of_its_words():
    for drafts in (False, True):
        assert Copies(["Der Kessel rostet"], drafts=drafts).sentences_in("Der Heizkessel rostet") == []


def test_a_request_keeps_its_structure_and_its_other_sentences():
    def change(text):
        return without(text, Words("Käse").sentences_in(text))

    arguments = json.dumps(
        {"käse": 1, "text": 'One.\nDer "Käse" stinkt.\nThree.', "inner": json.dumps(["Käse"])}
    )
    message = {
        "role": "assistant",
        "content": [
            {"type": "thinking", "thinking": "Käse?", "signature": "x"},
            {"type": "text", "text": "Käse. Ok"},
        ],
        "tool_calls": [{"id": "1", "function": {"name": "kase", "arguments": arguments}}],
    }
    new = rewritten(message, change)
    assert new["content"] == [{"type": "text", "text": "[forgotten] Ok"}]
    call = new["tool_calls"][0]["function"]
    assert call["name"] == "kase"
    assert json.loads(call["arguments"]) == {
        "käse": 1,
        "text": "One.\n[forgotten]\nThree.",
        "inner": '["[forgotten]"]',
    }
    assert rewritten(message, str) == message


def test_a_time_before_a_message_is_no_part_of_its_first_sentence():
    assert sentences("[Tue 09:14] I take it. Daily") == ["[Tue 09:14]", "I take it.", "Daily"]


def test_what_is_to_be_forgotten_is_concealed():
    assert conceal_typed("/Forget@bot my\nsecret") == "/Forget@bot [confidential]"
    assert conceal_typed("use /forget to remove it") == "use /forget to remove it"
