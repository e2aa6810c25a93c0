"""One real gateway that is killed, stopped, reloaded and left without a disk while Telegram keeps sending."""

import itertools
import re
import resource
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
from support import SETTINGS, entries, entry, everything_in, hear, install, png, recording, vault_of

from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER, Group

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

GROUPS = [FAMILY, Group(-7, "Allotment"), Group(-8, "Choir")]


@pytest.fixture(scope="module")
def live(module_stage):
    home, telegram = module_stage.home, module_stage.telegram
    install(home, timezone="UTC", owners=["telegram:42"])
    home.use_telegram(telegram, OWNER, HOUSEMATE)
    home.set("platforms.telegram.extra.require_mention", True)
    module_stage.model.transcribe = hear
    gateway, vault, numbers = module_stage.open(home.gateway()), vault_of(home), itertools.count()

    def burst(count, chats=GROUPS):
        lines = zip(itertools.islice(numbers, count), itertools.cycle(chats), strict=False)
        return [telegram.say(f"line {n}.", HOUSEMATE, chat)["text"] for n, chat in lines]

    def recorded():
        return Counter(re.findall(r"line \d+\.", "".join(note.read_text() for note in vault.rglob("*.md"))))

    def assert_once(lines):
        wait_for(lambda: recorded().keys() >= set(lines), "every line", interval=0.2)
        wait_for(lambda: not telegram.undelivered, "the acknowledgement")
        assert set(recorded().values()) == {1}

    def status():
        return home.run("chat-recorder", "status", check=False)

    return SimpleNamespace(**locals(), model=module_stage.model)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "terminate"])
def test_an_end_in_mid_burst_and_the_time_after_it_lose_nothing(live, ending):
    lines = live.burst(600)
    wait_for(lambda: lines[50] in live.recorded(), "the middle of the burst", interval=0.005)
    live.gateway.process.send_signal(ending)
    lines += live.burst(50)
    live.gateway.process.wait(90)
    lines += live.burst(250)
    live.gateway.start()
    live.assert_once(lines)
    assert [each for each in entries(live.vault) if each.kind == "gap"] == []
    for group in GROUPS:
        order = [int(each.id) for each in entries(live.vault / "telegram" / group.title.replace(" ", "-"))]
        assert order == sorted(order)


def test_a_reload_neither_loses_nor_doubles_what_hermes_is_joining_into_one_turn(live):
    lines = []
    with ThreadPoolExecutor() as pool:
        reloading = pool.submit(live.home.reload_plugins)
        while not reloading.done():
            fetched = live.telegram.fetched
            lines += live.burst(2, [FAMILY, None])
            wait_for(lambda before=fetched: live.telegram.fetched > before or reloading.done(), "a poll")
        reloading.result()
    live.model.when("after the reload", "Still with you.")
    live.telegram.say("after the reload", HOUSEMATE)
    assert entry(live.vault, "Still with you.").kind == "reply"
    live.assert_once(lines)


def test_a_full_disk_holds_up_no_answer_and_is_reported(live):
    process, since = psutil.Process(live.gateway.process.pid), len(live.telegram.sent)
    limits = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        lines = live.burst(140)
        live.telegram.ask("/version", expect="Hermes Agent")
        report = wait_for(lambda: re.search(r"14\d waiting", (run := live.status()).stdout) and run, "status")
    finally:
        process.rlimit(resource.RLIMIT_FSIZE, limits)
    assert report.returncode == 1
    live.assert_once(lines)
    live.telegram.wait_for_message(OWNER, "writing to the vault again", since)


def alerts(live, since):
    return [each.text for each in live.telegram.sent[since:] if each.text.startswith("chat-recorder")]


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_misspelt_setting_and_an_end_lose_nothing_and_the_owner_hears_of_it_twice(live, ending):
    home, telegram, since = live.home, live.telegram, len(live.telegram.sent)
    home.set(f"{SETTINGS}.timezone", "Europe/Berlinn")
    lines = live.burst(21)
    spoken = telegram.say(
        to=FAMILY, voice=telegram.file(recording(f"before a {ending}"), "note.ogg", duration=3)
    )
    assert "Berlinn" in telegram.wait_for_message(OWNER, "cannot write", since).text
    wait_for(lambda: not telegram.undelivered, "the acknowledgement")
    assert "waiting in the spool" in home.run("chat-recorder", "doctor", check=False).stdout
    getattr(live.gateway, ending)()
    assert not live.recorded().keys() & set(lines)
    home.set(f"{SETTINGS}.timezone", "UTC")
    live.gateway.start()
    live.assert_once(lines)
    assert entry(live.vault, id=spoken["message_id"]).body.endswith(f"> before a {ending}")
    telegram.wait_for_message(OWNER, "writing to the vault again", since)
    assert len(alerts(live, since)) == 2


def test_a_stop_while_nothing_can_be_written_leaves_the_messages_with_telegram(live):
    process, since = psutil.Process(live.gateway.process.pid), len(live.telegram.sent)
    process.rlimit(resource.RLIMIT_FSIZE, (0, process.rlimit(resource.RLIMIT_FSIZE)[1]))
    lines = live.burst(20)
    live.telegram.wait_for_message(OWNER, "cannot write", since)
    live.telegram.ask("/version", expect="Hermes Agent")
    live.gateway.stop()
    live.gateway.start()
    live.assert_once(lines)
    live.telegram.wait_for_message(OWNER, "writing to the vault again", since)


def test_a_backlog_is_recorded_but_not_answered_and_what_has_expired_is_marked(live):
    telegram, vault = live.telegram, live.vault
    live.assert_once(live.burst(3))
    live.gateway.stop()
    live.burst(3)
    telegram.expire()
    earlier = int(time.time()) - 120
    asked = telegram.say("are you asleep?", date=earlier)
    telegram.say("PSY-314159", HOUSEMATE)
    telegram.say("/psychopomp seal Bo: " + "PRIVATE " * 400)
    telegram.say("PRIVATE, the rest of it")
    photo = {"photo": [telegram.file(png(9), "PRIVATE.png", width=1, height=1)], "media_group_id": "5"}
    telegram.say(**photo)
    telegram.say(**photo, caption="/psychopomp seal Bo: PRIVATE")
    spoken = telegram.say(voice=telegram.file(recording("from the backlog"), "note.ogg", duration=3))
    live.gateway.start()

    assert entry(vault, id=spoken["message_id"]).body.endswith("> from the backlog")
    assert entry(vault, id=asked["message_id"]).clock == time.strftime("%H:%M", time.gmtime(earlier))
    live.model.when("awake now", "Wide awake.")
    telegram.ask("awake now?", expect="Wide awake")
    assert not any("asleep" in prompt.text for prompt in live.model.prompts)
    kept = everything_in(vault.parent)
    assert [secret for secret in ("PRIVATE", "314159", "IHDR") if secret in kept] == []

    gap = entry(vault / "telegram/Choir", kind="gap")
    assert re.search(r"not recording from .*\d\d:\d\d to .*\d\d:\d\d", gap.body)
    report = live.status()
    assert report.returncode == 0
    assert f"Gaps       {sum(each.kind == 'gap' for each in entries(vault))} marked" in report.stdout
