"""Which messages belong to a letter or a page, besides its command."""

import pytest

from shared.runtime.privacy.markers import Part, Sequels, conceal_typed

SEAL = "/psychopomp seal Kit: "
CUT = SEAL + "word " * 600


def text(words, at=0):
    return Part("telegram", words, at)


def file(caption="", at=0, album="", platform="telegram"):
    return Part(platform, caption, at, True, album)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([text(CUT), text("x" * 4096, 3), text("the end", 14), text("hello", 15)], [1, 2]),
        ([text(SEAL + "🌧" * 1500), text("the end", 3)], [1]),
        ([text(CUT), text("hello", 60)], []),
        ([text(CUT), text("/new", 1), text("hello", 2)], []),
        ([text(CUT), text(SEAL + "another", 1)], []),
        ([text(SEAL + "short"), text("hello", 1)], []),
        ([text("word " * 600), text("hello", 1)], []),
        ([file(SEAL, album="a"), file(at=90, album="a"), file("At sea", album="a"), file(album="b")], [1, 2]),
        ([file(SEAL), file(at=1)], []),
        ([file(SEAL, platform="matrix"), file(at=9, platform="matrix"), file(at=99, platform="matrix")], [1]),
        (
            [text("/psychopomp attach Kit"), file(at=300, album="a"), file(at=300, album="a"), file(at=301)],
            [1, 2],
        ),
        ([text("/psychopomp attach Kit"), text("never mind", 5), file(at=9)], []),
        ([text("/psychopomp attach Kit"), file(at=601)], []),
    ],
)
def test_what_follows_a_command(parts, expected):
    sequels = Sequels()
    assert [number for number, part in enumerate(parts) if sequels.follows("ada", part)] == expected


def test_another_persons_message_neither_follows_nor_interrupts():
    sequels = Sequels()
    sequels.follows("ada", text(CUT))
    assert not sequels.follows("ben", text("hello", 1))
    assert sequels.follows("ada", text("the end", 2))


@pytest.mark.parametrize("slip", ["/psychopomp seal:Kit secret", "/psychopomp: seal, Kit: secret"])
def test_a_slip_of_punctuation_is_concealed_too(slip):
    assert "secret" not in conceal_typed(slip)
    assert conceal_typed("/psychopomp status") == "/psychopomp status"
