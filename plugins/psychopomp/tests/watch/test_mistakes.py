"""A wrong address, calendar, setting or copy of the data sends nothing that cannot be taken back."""

import shutil
from datetime import date

import pytest
from world import ADA, LEO, LETTER, MIA, START, World, person

from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.model.state import DAY

WORDS = "For your eyes, Kit."
KIT, BEN = person("telegram", "78"), person("telegram", "43")


def confirm(world):
    world.wait(days=39)
    return world.says(LEO, world.code())


def test_by_default_a_code_sent_by_mistake_can_be_taken_back(tmp_path, long_laps):
    world = World(tmp_path).set_up()
    reply = confirm(world)
    assert all(words in reply for words in ("told me that Ada has died", "in 24 hours", "reply STOP"))
    world.wait(hours=23)
    world.says(LEO, "STOP")
    world.wait(days=5)
    assert not world.carried()


@pytest.mark.parametrize(("piece", "answer"), [(0, "letter itself has not"), (1, "was sent")])
def test_stop_between_two_pieces(asked, piece, answer):
    replies = []

    def object_once():
        if len(asked.texts(MIA)) == piece + 1 and not replies:
            replies.append(asked.receive(LEO, "STOP")[0])

    settle = asked.keeper._settle
    asked.keeper._settle = lambda profile: (settle(profile), object_once())
    asked.says(LEO, asked.code())
    assert answer in replies[0] and len(asked.texts(MIA)) == piece + 1 and not asked.texts(LEO, "the boat")


@pytest.mark.parametrize("end", [lambda s: s.rest(), lambda s: s.forget_chat(ADA.identity)])
def test_witnesses_hear_that_the_watch_is_off(asked, end):
    asked.owner_speaks()
    asked.tick()
    end(asked.service)
    asked.tick()
    assert "switched my watch off" in asked.texts(LEO)[-1]


@pytest.mark.parametrize("agrees", [False, True])
def test_someone_elses_address_is_not_used_until_the_owner_agrees(world, agrees):
    world.post.names[BEN.identity] = "Ben Marsh"
    world.service.seal("Kit Marsh", WORDS, channel=BEN.identity)
    world.tick(), world.tick()
    assert world.texts(ADA, "belongs to “Ben Marsh”") and "Ben Marsh" in " ".join(
        world.service.status().warnings
    )
    if agrees:
        world.service.agree_to_address("Kit Marsh")
    confirm(world)
    assert (bool(world.texts(BEN)), bool(world.texts(LEO, WORDS))) == (agrees, not agrees)


def test_a_letter_for_nobody_else_stays_when_its_address_is_a_witnesss(world):
    assert world.service.seal("Kit", WORDS, channel=LEO.identity, fallback=False).envelope.is_disputed
    confirm(world)
    assert world.texts(LEO, "seems to be someone else's") and not world.texts(LEO, WORDS)
    reply = world.says(LEO, "STOP")
    assert "everything that I could send has" in reply and "The letter to Kit cannot be sent" in reply
    assert "what you wrote to Kit could not go" in repr(world.service.status())


def test_an_address_is_tried_or_supplied_without_a_word_of_a_letter(world):
    world.service.test_address("Mia")
    world.tick()
    assert world.service.status().envelopes[0].is_untried
    world.says(person(*MIA.split(":")), "OK")
    assert not world.service.status().envelopes[0].is_untried
    world.service.seal("Kit", WORDS)
    invitation = world.service.invite_recipient("Kit")[1]
    thanks = world.says(KIT, CODE.search(invitation)[0])
    assert world.texts(ADA, f"accepted from {KIT.identity}")
    assert "letter" not in " ".join([invitation, thanks, *world.texts(MIA)])
    confirm(world)
    assert world.texts(KIT, WORDS)


def test_a_leap_of_the_calendar_is_believed_only_once_it_has_lasted_and_been_announced(world):
    world.service.seal("Kit", WORDS, channel=KIT.identity, day=date(2034, 3, 14))
    confirm(world)
    for leap in (3000 * DAY, -3000 * DAY):
        world.calendar += leap
        world.tick()
    world.wait(days=5)
    assert not world.texts(KIT) and not world.texts(LEO, "calendar")
    world.calendar = START + 3000 * DAY
    world.wait(days=2)
    assert world.texts(LEO, "my calendar has jumped") and not world.texts(KIT)
    world.wait(days=3)
    assert world.texts(KIT, WORDS)


@pytest.mark.parametrize("how", ["beside", "over", "database alone"])
def test_a_copy_counts_afresh_says_so_and_still_delivers(world, tmp_path, how):
    world.wait(days=38)
    shutil.copytree(world.folder, old := tmp_path / "old")
    world.service.withdraw("Mia")
    if how == "over":
        shutil.copytree(old, world.folder, dirs_exist_ok=True)
    elif how == "database alone":
        shutil.copy(old / "psychopomp.db", world.folder)
    copy = World(old if how == "beside" else world.folder, weekly_page=False, grace_hours=0)
    copy.tick()
    [told] = copy.texts(ADA)
    assert "to Mia" in told and "to Sam" in told
    copy.wait(days=38)
    assert not copy.texts(LEO)
    copy.wait(days=2)
    assert copy.texts(LEO, "running from a copy")
    copy.says(LEO, copy.code())
    assert copy.texts(MIA, LETTER) and len(list(copy.folder.glob("mark-*"))) <= 2


def test_a_shorter_wait_is_told_and_hastens_nothing(world):
    world.configure(grace_hours=48)
    world.wait(days=20)
    world.configure(silence_days=5, grace_hours=0)
    world.wait(days=9)
    assert len(world.texts(ADA, "was shortened")) == 2 and not world.texts(ADA, "Check-in")
    world.wait(days=10)
    assert "in 48 hours" in world.says(LEO, world.code())
    world.owner_speaks()
    world.wait(days=5)
    assert len(world.texts(ADA, "Check-in 1")) == 2
