"""What the plugin relies on in Screenpipe's API. It only reads.

Set SCREENPIPE_CONTRACT_URL (and SCREENPIPE_API_KEY) to run it against your own server.
"""

import os
import re
from datetime import UTC, datetime, timedelta

import pytest

from hermes_screenpipe.server.client import Client, Lookup, Server
from hermes_screenpipe.server.faults import Fault
from shared.testing.screenpipe import Frame, Screenpipe

NOW = datetime.now(UTC)
DAY = (NOW - timedelta(hours=23), NOW - timedelta(minutes=1))


@pytest.fixture(scope="module", params=["stand-in", pytest.param("yours", marks=pytest.mark.contract)])
def target(request):
    if request.param == "yours":
        if not (url := os.environ.get("SCREENPIPE_CONTRACT_URL")):
            pytest.skip("SCREENPIPE_CONTRACT_URL names no server")
        yield Server(url.rstrip("/"), os.environ.get("SCREENPIPE_API_KEY", ""))
        return
    with Screenpipe() as server:
        server.show(
            Frame(NOW - timedelta(hours=hours), f"quarterly report {hours}", "Preview", "Accounts")
            for hours in range(1, 9)
        )
        server.hear(NOW - timedelta(hours=1), "good morning", "Marta")
        server.meet(NOW - timedelta(hours=2), None)
        yield Server(server.url, server.key)


@pytest.fixture
def client(target):
    with Client(target, 60) as opened:
        yield opened


def moments(client, query, limit=4):
    return [capture.at for capture in client.search(query, *DAY, limit).captures]


def common_word(client):
    text = " ".join(capture.text for capture in client.search(Lookup(), *DAY, 4).captures)
    words = re.findall(r"(?<!\S)[a-z]{6,}(?!\S)", text)
    if not words:
        pytest.skip("the last day has no frame with a long enough word")
    return max(words, key=words.count)


def test_health_needs_no_key(target):
    with Client(Server(target.url, ""), 60) as keyless:
        assert {"status", "frame_status", "audio_status"} <= set(keyless.health())


def test_a_search_needs_the_key(target):
    if not target.key:
        pytest.skip("this server has no key")
    with (
        Client(Server(target.url, ""), 60) as keyless,
        pytest.raises(Fault, match="API key"),
    ):
        moments(keyless, Lookup())


def test_frames_come_in_order_of_time_and_in_pages(client):
    newest, oldest = moments(client, Lookup()), moments(client, Lookup(oldest_first=True))
    assert newest, "Screenpipe has captured nothing in the last day"
    assert (newest, oldest) == (sorted(newest, reverse=True), sorted(oldest))
    assert moments(client, Lookup(offset=2), 2)[0] <= newest[0]


def test_every_word_must_match(client):
    assert moments(client, Lookup(common_word(client)))
    assert not moments(client, Lookup(f"{common_word(client)} {os.urandom(8).hex()}"))


def test_keyword_search_matches_any_prefix(client):
    assert moments(client, Lookup(f"{common_word(client)[:-1]} {os.urandom(8).hex()}", prefixes=True), 50)


def test_punctuation_is_no_syntax(client):
    assert not moments(client, Lookup(f"{os.urandom(8).hex()}.internal:5432"))


def test_a_hyphen_makes_a_phrase(client):
    text = "\n".join(capture.text for capture in client.search(Lookup(), *DAY, 4).captures)
    if not (pair := re.search(r"(?<!\S)([a-z]+) ([a-z]+)(?!\S)", text)):
        pytest.skip("the last day has no frame with two plain words in a row")
    assert moments(client, Lookup("-".join(pair.groups())))
    assert not moments(client, Lookup("-".join(pair.groups() * 9)))


def test_frames_are_found_by_a_word_of_their_title(client):
    titles = " ".join(capture.window for capture in client.search(Lookup(), *DAY, 50).captures)
    if not (word := re.search(r"(?<!\S)[a-z]{4,}(?!\S)", titles.lower())):
        pytest.skip("the last day has no window with a long enough word in its title")
    assert moments(client, Lookup(title=word[0]))
    assert not moments(client, Lookup(title=os.urandom(8).hex()))


def test_frames_come_without_their_text(client):
    whole, bare = (client.search(Lookup(labels_only=flag), *DAY, 4).captures for flag in (False, True))
    assert [(frame.at, frame.app, frame.window) for frame in whole] == [(f.at, f.app, f.window) for f in bare]
    assert not any(frame.text for frame in bare)


def test_meetings_have_times(client):
    assert all(meeting.start <= meeting.end for meeting in client.meetings(*DAY, NOW))


def test_speech_is_listed_without_a_query(client):
    is_speech = [capture.is_speech for capture in client.search(Lookup(speech=True), *DAY, 4).captures]
    if not is_speech:
        pytest.skip("the last day has no speech")
    assert all(is_speech)
