"""What witnesses and the owner send while the gateway is down, with the recorder beside psychopomp."""

import pytest
from all_five import pass_days, text_under
from recorded import Vault

from shared.runtime.privacy.markers import CODE
from shared.testing.platforms import open_platform
from shared.testing.servers import wait_for
from shared.testing.telegram import HOUSEMATE, OWNER, Person

pytestmark = pytest.mark.platforms

NOOR, LEO = Person(98, "Noor"), Person(97, "Leo")


def test_no_letter_goes_past_a_stop_that_was_sent_during_downtime(stage):
    home, telegram = stage.home, stage.telegram
    slack, signal, email = (open_platform(name, stage) for name in ("slack", "signal", "email"))
    home.use_telegram(telegram, OWNER)
    for platform in (slack, signal, email):
        platform.people |= {NOOR.id: NOOR, LEO.id: LEO}
        platform.connect(home, OWNER, HOUSEMATE)
    home.set("plugins.owners", ["telegram:42", signal.address(OWNER)])
    home.add_plugin("chat-recorder")
    home.add_plugin("psychopomp", weekly_page=False, grace_hours=48)
    gateway = stage.open(home.gateway())

    def status():
        return home.run("psychopomp", "status", check=False).stdout

    telegram.ask("/psychopomp here", expect="check in")
    for platform, witness in ((slack, NOOR), (signal, LEO)):
        invitation = telegram.ask(f"/psychopomp invite {witness.name}", expect="PSY-JOIN")
        platform.ask(CODE.search(invitation)[0], witness, expect="witness")
    telegram.ask(
        f"/psychopomp seal Ben via {email.address(HOUSEMATE)}: The quince is yours.", expect="is sealed"
    )
    telegram.ask("/psychopomp watch", expect="keeping watch")
    assert "--receive-mode on-connection" in home.run("psychopomp", "doctor", check=False).stdout

    def fall_silent():
        since = len(signal.sent)
        pass_days(home, 39)
        return CODE.search(signal.wait_for_message(LEO, "PSY-", since).text)[0]

    fall_silent()
    signal.say(pollVote={"targetSentTimestamp": 1, "optionIndexes": [0], "voteCount": 1})
    signal.wait_for_message(LEO, "from Ada's account")

    code = fall_silent()
    signal.ask(code, LEO, expect="48 hours")
    slack.wait_for_message(NOOR, "48 hours")
    pass_days(home, 1)
    gateway.kill()
    wait_for(lambda: not (slack.is_listening or signal.is_listening), "the connections to close")
    signal.say("STOP", LEO)  # signal-cli discards this one.
    since = len(signal.sent), len(slack.sent)
    gateway.start()
    signal.wait_for_message(LEO, "send it again", since[0])
    pass_days(home, 1)
    assert "24 hours" in status()

    gateway.kill()
    wait_for(lambda: not slack.is_listening, "the socket to close")
    slack.say("STOP", NOOR, reply_to=slack.open_assistant_thread(NOOR, days_ago=200))
    gateway.start()
    slack.wait_for_message(NOOR, "I have paused", since[1])
    pass_days(home, 2)
    assert not any("quince" in mail.text for mail in email.sent)

    held = slack.wait_for_message(NOOR, "PSY-", since[1])
    slack.ask(CODE.search(held.text)[0], NOOR, expect="I will deliver")
    letter = email.wait_for_message(HOUSEMATE, "The quince")
    vault = Vault(home, "email")
    for quoted in (
        f"> {letter.text}".replace("\n", "\n> "),
        f"From: Hermes\nSent: Monday\nTo: Ben\n\n{letter.text}",
    ):
        assert "Is this real?" in vault.entry(email.say(f"Is this real?\n\n{quoted}", HOUSEMATE).id).text
    home.env["HERMES_SEND_CONFIDENTIAL"] = "1"
    home.run("send", "--to", email.address(HOUSEMATE), "More of the quince")
    assert "quince" not in text_under(home.data_dir("chat_recorder"))
