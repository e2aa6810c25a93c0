"""Which messages are about something seen or heard."""

import pytest

from hermes_screenpipe.question.intent import own_words, recall_intent, word_count


@pytest.mark.parametrize(
    "message",
    [
        "what was that connection error?",
        "WHAT WAS THAT CONNECTION ERROR",
        "What’d Marta say about the deadline?",
        "do you remember the name of that restaurant",
        "remind me what the fee was",
        "pull up that recipe I was reading",
        "find the invoice number I had open earlier",
        "can you tell me what Priya said about the launch?",
        "I forgot the door code from Sam's text",
        "what's the wifi network Jo mentioned",
        "did Omar mention a date for the audit?",
        "the hotel I looked at yesterday",
        "what was the total on that receipt? add it to my expenses",
        "search my screen history for the postcode",
        "summarize what I read this morning",
        "what did I read today?",
        "which port did it say was in use",
        "tracking number from earlier",
        '"What was the gate number on my boarding pass?"',
        '[Replying to: "write a poem, you said"]\n\nwhat was that connection error?',
        "who's the builder Sam told me about",
        "the blue tent was how much?",
        "price of the tent I was looking at",
        "when's the electric bill due",
        "what's our table number for Friday",
        "can you find the ferry booking reference",
        "When did Jon lose his job?",
        "Where does Jon work now",
        "What are Gina's hobbies?",
        "What parts of the U.S. has Jon been to?",
        "buy now price on the treadmill",
        "Is the office open on Friday?",
        "whats the permit number for Okafor",
        "torque for the clamps from the manual I was reading",
        "Wo arbeitet Jon jetzt?",
        "где работает Богдан?",
        "wann war mein Termin laut der Mail",
        "quel était le numéro du vol que j'ai vu",
        "hoe laat was die afspraak ook alweer",
        "jaki był numer zamówienia w tym mailu",
        "아까 본 예약 번호가 뭐였지",
    ],
)
def test_recall(message):
    assert recall_intent(own_words(message))


@pytest.mark.parametrize(
    "message",
    [
        "",
        "write a haiku about what was lost",
        "remind me to call the dentist",
        "remind me Friday evening to water the plants",
        "coffee on the sofa sounds nice",
        "thoughts on my essay?",
        "find the total of 3 and 5",
        "say that again but shorter?",
        "what did we decide above",
        "what is a connection error?",
        "how do I fix the error I saw earlier",
        "what did you say about retries?",
        "what was my first question",
        "my boss said I should learn Rust, what do you think?",
        "I saw a fox this morning",
        "how was your day?",
        "what should I tell the guy who left that review?",
        "tell me what a mixed model is",
        '[Replying to: "what was that connection error?"]\n\nthanks a lot for this',
        "review this\n```\n# what was that error I saw?\n```",
        "let me know when the build is done",
        "delete the files which are older than a week",
        "restart nginx on the staging server",
        "bump the version in the manifest",
        "can you restart the server for me?",
        "good morning, how are you today?",
        "lovely weather today, isn't it?",
        "what do you think of jazz?",
        "wie geht es dir heute?",
        "wie schreibt man eine gute Bewerbung",
        "¿cómo se hace una tortilla?",
        "напиши письмо коллеге",
        "帮我写一封邮件",
    ],
)
def test_not_recall(message):
    assert recall_intent(own_words(message)) is None


@pytest.mark.parametrize(
    ("message", "language"),
    [("qual era o nome do hotel que vi?", "portuguese"), ("cuál era el nombre del hotel que vi", "spanish")],
)
def test_kindred_languages_are_told_apart(message, language):
    assert recall_intent(message).language.name == language


@pytest.mark.parametrize("lines", [100, 100_000])
def test_a_long_message_is_judged_by_its_end(lines):
    words = own_words("a line of a log\n" * lines + "what was that error I saw earlier?")
    assert len(words) < 600
    assert recall_intent(words)


def test_words_are_counted_in_scripts_without_spaces():
    assert word_count("我刚才看到的订单号是多少") >= 4
    assert word_count("that error?") == 2
