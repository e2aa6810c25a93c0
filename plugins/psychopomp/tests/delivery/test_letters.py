"""A letter's files, its day, and the witness who bears what has no address."""

from datetime import UTC, datetime, timedelta

import pytest
from samples import photo, voice
from world import LEO, LETTER, MIA, NOOR, PAGE, START

from hermes_psychopomp.model.attachments import accept

KIT, BIRTHDAY = "telegram:18", datetime.fromtimestamp(START, UTC).date() + timedelta(days=2000)
NOTE = voice()


def confirm(world):
    world.wait(days=39)
    world.says(LEO, world.code())


def files(world, address):
    return {sent.file: sent.content for sent in world.post.sent if sent.address == address and sent.content}


@pytest.fixture
def with_files(world):
    world.service.seal("Kit", "Listen.", channel=KIT, files=[accept(photo()), accept(NOTE)])
    return world


@pytest.fixture
def dated(world):
    world.service.seal("Kit", "Eighteen today!", channel=KIT, day=BIRTHDAY.isoformat())
    confirm(world)
    return world


def test_files_follow_the_words_once_each_through_a_failure(with_files):
    with_files.post.failing_uploads.add(KIT)
    confirm(with_files)
    with_files.post.failing_uploads.clear()
    with_files.wait(hours=1)
    sent = [sent.file or sent.text for sent in with_files.post.sent if sent.address == KIT]
    assert "2 files come with it" in sent[0]
    assert sent[1:] == ["Listen.", "Photo-1.jpg", "Recording-2.wav"]
    assert files(with_files, KIT)["Recording-2.wav"] == NOTE


def test_files_that_a_chat_does_not_take_go_to_the_witness_without_the_words(with_files):
    with_files.post.without_files.add(KIT)
    confirm(with_files)
    with_files.wait(days=2)
    assert with_files.texts(KIT, "Listen.") and not with_files.texts(LEO, "Listen.")
    assert files(with_files, LEO.identity)["Recording-2.wav"] == NOTE
    assert with_files.state.phase == "carried"


def test_a_dated_letter_waits_for_its_day_whatever_comes_from_the_owners_phone(dated):
    assert f"waits for {BIRTHDAY.day} {BIRTHDAY:%B %Y}" in dated.says(LEO, "STATUS")
    dated.owner_speaks()
    dated.calendar = datetime(*BIRTHDAY.timetuple()[:3], tzinfo=UTC).timestamp() - 60
    dated.restart()
    dated.tick()
    assert (dated.state.phase, dated.texts(KIT)) == ("carried", [])
    dated.wait(days=5)
    note, words = dated.texts(KIT)
    assert "asked me to keep it for" in note and words == "Eighteen today!"


@pytest.mark.parametrize("stop", [lambda w: w.says(LEO, "STOP"), lambda w: w.service.watch()])
def test_a_dated_letter_can_be_stopped(dated, stop):
    stop(dated)
    dated.calendar += 3000 * 86400
    dated.wait(days=5)
    assert not dated.texts(KIT)


def test_another_witness_takes_over_from_a_dead_chat(both_asked):
    both_asked.post.blocked.add(LEO.identity)
    both_asked.says(LEO, both_asked.code())
    assert both_asked.texts(MIA, LETTER) and not both_asked.texts(NOOR, PAGE)
    both_asked.wait(days=2)
    assert len(both_asked.texts(NOOR, PAGE)) == len(both_asked.texts(NOOR, "the boat")) == 1
    assert both_asked.state.phase == "carried"


def test_an_upload_that_raises_gives_way_to_text_after_three_tries(world, monkeypatch):
    tries = []

    def upload(*file):
        tries.append(file)
        raise OSError("Broken pipe")

    monkeypatch.setattr(world.post, "send_file", upload)
    confirm(world)
    world.wait(hours=4, stride=3600)
    assert len(tries) == 3 and len(world.texts(LEO, PAGE)) == 1


def test_the_confirming_witness_is_not_told_of_themselves(world):
    world.service.seal("Leo", "Old friend.", channel="Leo")
    confirm(world)
    [note] = world.texts(LEO, "wrote you a letter")
    assert note.count("Leo") == 1
