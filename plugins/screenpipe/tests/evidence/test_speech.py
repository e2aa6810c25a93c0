"""Questions about what was said are decided by the evidence, however they are worded."""

import pytest
from recall_sets import injected, recall_from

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
