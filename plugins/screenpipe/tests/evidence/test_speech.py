"""Questions about what was said are decided by the evidence, however they are worded."""

from datetime import timedelta

import pytest
from recall_sets import AFTERNOON, injected, recall_from

from hermes_screenpipe.recall import answers, periods

JOB = "Lost my job as a banker yesterday, so I am starting a business."


def call(server, *lines):
    for number, (speaker, text) in enumerate(lines):
        server.heard(text, 30 - number / 4, speaker)


@pytest.fixture
def ask(server):
    call(
        server,
        ("Gina", "Hey, good to see you. Anything new?"),
        ("Jon", JOB),
        ("Gina", "Sorry to hear that. Which studio did you choose?"),
        ("Jon", "The one above the bakery."),
    )
    return lambda message: injected(recall_from(server), message)


@pytest.mark.parametrize(
    "message",
    [
        "When did Jon lose his job?",
        "Does Jon still have a job?",
        "What is Jon's job?",
        "Why is Jon starting a business",
        "Where does Jon work now?",
    ],
)
def test_a_question_in_any_tense_finds_the_line(ask, message):
    assert JOB in ask(message)


def test_the_answer_may_follow_the_words_that_were_asked_about(ask):
    assert "above the bakery" in ask("Which studio has Jon chosen?")


@pytest.mark.parametrize(
    "message",
    [
        "When did Nate lose his job?",
        "What did Jon say about the mortgage?",
        "How many bankers are in Zurich?",
        "What did Jon Snow say about his sword?",
        "Which basketball team did Jon start with after his injury?",
    ],
)
def test_weak_evidence_adds_nothing(ask, message):
    assert ask(message) is None


@pytest.mark.parametrize("lines_between", range(4))
def test_a_password_that_comes_a_breath_later_is_redacted_at_any_distance(server, lines_between):
    small_talk = [("Gina", "Right, got it.")] * lines_between
    secret = [("Jon", "The password is"), ("Jon", "hunter2-x9")]
    call(server, *secret, *small_talk, ("Jon", "The router is in the attic."))
    context = injected(recall_from(server), "Where did Jon say the router is?")
    assert "attic" in context
    assert "hunter2" not in context


def everything(server):
    recall = recall_from(server)
    return [
        injected(recall, "Where did Jon say the router is?"),
        injected(recall, "what did we talk about this afternoon?"),
        answers.search(recall, {"query": "router"}),
        answers.around(recall, {"timestamp": "15:00"}),
        periods.transcript(recall, {"period": "today"}),
    ]


def test_the_segments_of_a_chunk_are_in_order_and_similar_lines_are_no_echo(server):
    lines = [
        ("Jon", "I think we ship on Friday"),
        ("Gina", "I think we ship on Monday"),
        ("Jon", "Monday it is"),
    ]
    for number, (speaker, text) in enumerate(lines):
        server.hear(AFTERNOON.now - timedelta(seconds=1800 - number), text, speaker, seconds=1)
    [result] = answers.around(recall_from(server), {"timestamp": "15:00"})["results"]
    assert result["text"] == " | ".join(map(": ".join, lines))


@pytest.mark.parametrize("start", [0, 28], ids=["in one chunk", "across two"])
@pytest.mark.parametrize(
    "lines",
    [
        [("Jon", "The wifi password is"), ("Jon", "hunter2-x9")],
        [("Jon", "The wifi password is..."), ("Jon", "Hunter meadow four two.")],
        [("Jon", "The wifi password is."), ("Gina", "Go on"), ("Jon", "hunter")],
        [("Gina", "What's the password?"), ("Jon", "It's hunter2-x9.")],
        [("Gina", "What's the password?"), ("Jon", "Hunter meadow.")],
        [("Jon", "The password for the guest wifi is"), ("Jon", "hunter meadow")],
        [("Jon", "Das WLAN-Passwort lautet"), ("Jon", "Hunter Wiese")],
        [("Jon", "La contraseña del wifi es"), ("Jon", "hunter prado")],
        [("Jon", "无线网的密码是"), ("Jon", "hunter")],
        [("Jon", "Right. The wifi password is hunter meadow. Got it?")],
        [("Gina", "The password is"), ("Jon", "hunter2-x9")],
    ],
)
def test_a_spoken_password_is_redacted_everywhere(server, start, lines):
    for number, (speaker, text) in enumerate([*lines, ("Jon", "The router is in the attic.")]):
        server.hear(AFTERNOON.now + timedelta(seconds=start + 3 * number - 1800), text, speaker)
    shown = everything(server)
    assert "hunter" not in str(shown).lower()
    assert all("attic" in str(shown[n]) for n in (0, 2, 3, 4))


def test_talk_about_a_password_loses_nothing(server):
    call(server, ("Gina", "I forgot my password."), ("Jon", "The password is on the router."))
    assert "REDACTED" not in str(everything(server))


def test_a_password_is_redacted_when_its_label_is_not_among_the_matches(server):
    server.heard("The wifi password is", 600 + 2 / 60, "Gina")
    server.heard("hunter2-x9. It is on the router.", 600, "Jon")
    for number in range(1100):
        server.heard(f"small talk {number}", number / 2, "Oskar")
    recall = recall_from(server)
    shown = [
        answers.search(recall, {"query": "router"}),
        injected(recall, "what did Jon say about the router?"),
    ]
    shown.append(periods.transcript(recall, {"period": "5:30 to 6:00"}))
    assert all("on the router" in str(answer) for answer in shown[:2])
    assert "hunter" not in str(shown)


def test_a_famous_namesake_gets_nobodys_words(server):
    call(server, ("John Marsh", "I cannot sleep without drinking."), ("Gina", "Since when?"))
    assert "drinking" in injected(recall_from(server), "What did John say about sleep?")
    for message in ("What did John Keats say about sleep?", "What has John Keats said on sleep?"):
        assert injected(recall_from(server), message) is None
