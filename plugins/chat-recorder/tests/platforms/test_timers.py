"""Whatever is said in a chat with a timer is marked, and so stays out of an exported site."""

import itertools
import time
from dataclasses import replace
from datetime import timedelta

import pytest
from support import CHAT, MORNING, entries, entry, everything_in, install, message, vault_of

from shared.testing.platforms import PHOTO, open_platform
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Group

DAY = 86400


def marked(root):
    return [each.body for each in entries(root) if "disappears" in each.fields]


def test_a_platform_that_does_not_answer_is_not_taken_to_say_no(root, open_intake):
    for number, answer in enumerate([None, False, None]):
        intake = open_intake()
        intake.timers.watch(CHAT.platform, lambda _, answer=answer: answer)
        intake.add(message(number, f"run {number}"))
        intake.close()
    assert marked(root) == ["run 0"]


def test_an_edit_under_a_timer_leaves_an_older_message_to_stay(root, open_intake):
    intake, later = open_intake(), MORNING + timedelta(hours=1)
    intake.timers.tell(CHAT, later.timestamp(), True, is_change=True)
    intake.add(message(1, "first"))
    intake.add(message(1, "second", time=later, change="edited"))
    intake.add(message(2, "of an unseen message", time=later, change="edited"))
    intake.close()
    assert marked(root) == ["of an unseen message"]


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("capture", ["adapters", "hooks"])
def test_telegram_and_signal(stage, home, model, telegram, capture):
    signal, vault, numbers = open_platform("signal", stage), vault_of(home), itertools.count()
    signal.connect(home, OWNER, HOUSEMATE)
    home.use_telegram(telegram, OWNER, HOUSEMATE)
    install(home, capture=capture)

    def talk(platform, word, *where, **fields):
        number = next(numbers)
        model.when(f"question {number}.", f"{word} answer {number}.")
        mention = f"{signal.mention()} " if platform is signal else ""
        platform.ask(f"{mention}{word} question {number}.", *where, expect=f"answer {number}.", **fields)
        entry(vault, f"answer {number}.", kind="reply")

    telegram.timers[HOUSEMATE.id] = DAY  # From before the recorder's time.
    with home.gateway() as gateway:
        talk(telegram, "FLEETING", HOUSEMATE)
        talk(telegram, "FLEETING", HOUSEMATE)
        talk(telegram, "LASTING", date=int(time.time()) - 5)
        telegram.set_timer(DAY)
        talk(telegram, "FLEETING")
        assert sorted(telegram.asked_about) == [OWNER.id, HOUSEMATE.id]
        for where in (None, FAMILY):
            talk(signal, "LASTING", OWNER, where)
            signal.set_timer(DAY, OWNER, where)
            talk(signal, "FLEETING", OWNER, where)
        signal.set_timer(0, OWNER, FAMILY)
        talk(signal, "LASTING", OWNER, FAMILY)
        signal.ask("", HOUSEMATE, file=replace(PHOTO, name="once.jpg"), viewOnce=True)
        assert entry(vault, "view-once").fields["disappears"] == "yes"
        assert not list(vault.rglob("attachments/*"))
        home.run("send", "--to", f"signal:{signal.chat_id(OWNER)}", "FLEETING from a script")
        entry(vault, "from a script")

        gateway.kill()
        if capture == "adapters":  # With hooks, a backlog is not read.
            choir, start = Group(-8, "Choir"), int(time.time()) - 60
            telegram.say("LASTING before", to=choir, date=start)
            telegram.set_timer(DAY, to=choir, date=start + 2)
            telegram.say("FLEETING between", to=choir, date=start + 4)
            telegram.set_timer(0, to=choir, date=start + 6)
            telegram.say("LASTING after", to=choir, date=start + 8)
        signal.set_timer(DAY, HOUSEMATE)  # Nobody hears of this one.
        gateway.start()
        talk(telegram, "FLEETING")
        talk(signal, "FLEETING", HOUSEMATE)

    said = [each for each in entries(vault) if "FLEETING" in each.body or "LASTING" in each.body]
    assert len(said) == (26 if capture == "adapters" else 23)
    assert [each.body for each in said if ("disappears" in each.fields) != ("FLEETING" in each.body)] == []
    home.run("chat-recorder", "export", str(site := home.root / "site"))
    assert "LASTING" in everything_in(site)
    assert "FLEETING" not in everything_in(site)
