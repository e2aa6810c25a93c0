"""The whole passage through a real gateway and a real Synapse."""

import time

from world import LETTER, PAGE, files_holding, pass_days, pass_grace

from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage import signs
from hermes_psychopomp.storage.profile import Profile
from shared.testing.servers import wait_for
from shared.testing.synapse import use_matrix


def test_the_whole_passage(home, model, synapse):
    bot, ada, leo, mia = map(synapse.register, ("Hermes", "Ada", "Leo", "Mia"))
    adas, leos, mias = (person.create_room(bot) for person in (ada, leo, mia))
    use_matrix(home, bot, adas, ada)
    home.set("platforms.telegram.enabled", False)
    home.set_secrets(TELEGRAM_BOT_TOKEN="", TELEGRAM_ALLOWED_USERS="")
    home.add_plugin("psychopomp")
    folder = home.data_dir("psychopomp")
    status = Service(Profile(folder, Settings()), "").status

    with home.gateway() as gateway:
        ada.ask(adas, "/psychopomp here", expect="where I will check in")
        invitation = ada.ask(adas, "/psychopomp invite Leo", expect="PSY-JOIN")
        assert bot.id in invitation
        leo.ask(leos, CODE.search(invitation)[0], expect="to be Ada's witness")
        ada.ask(adas, f"/psychopomp write The lighthouse: {PAGE}", expect="is in your Book")
        ada.ask(adas, f"/psychopomp seal Mia via matrix:{mias}: {LETTER}", expect="is sealed")
        home.run("psychopomp", "seal", "--to", "Sam", stdin="Sam, the periwinkle boat is yours.")
        ada.ask(adas, "/psychopomp watch", expect="Hermes is keeping watch")

        for number, days in enumerate((30, 3, 3), 1):
            pass_days(folder, days)
            ada.wait_for_message(adas, f"Check-in {number} of 3")
            wait_for(lambda n=number: f"({n} of 3 sent)" in status().watch.sentence, "it to count")
        pass_days(folder, 3)
        code = CODE.search(leo.wait_for_message(leos, "The code is")["content"]["body"])[0]
        leo.ask(leos, f"What is {code}?", expect="whole message")
        assert status().watch.phase == "asking"

        gateway.kill()
        gateway.start()
        leo.ask(leos, code, expect="Thank you, Leo")
        pass_grace(folder)
        wait_for(lambda: status().watch.phase == "carried", "the passage", interval=0.3)

    ada.wait_for_message(adas, "Leo has confirmed")
    leo.wait_for_message(leos, "periwinkle boat")
    [book] = [event["content"] for event in leo.messages(leos) if event["content"]["msgtype"] == "m.file"]
    assert PAGE.encode() in leo.download(book["url"])
    assert [event["content"]["body"] for event in mia.messages(mias)][1:] == [LETTER]
    assert not model.prompts
    assert not files_holding(home.root, code, CODE.search(invitation)[0], "quince", "periwinkle")


def test_a_restart_counts_only_what_the_owner_wrote_while_the_gateway_was_down(home, model, synapse):
    bot, ada, leo = map(synapse.register, ("Hermes", "Ada", "Leo"))
    adas, family = ada.create_room(bot), ada.create_room(bot, leo, name="Family")
    use_matrix(home, bot, adas, ada)
    home.set("platforms.telegram.enabled", False)
    home.set_secrets(TELEGRAM_BOT_TOKEN="", TELEGRAM_ALLOWED_USERS="")
    home.add_plugin("psychopomp")
    folder = home.data_dir("psychopomp")

    with home.gateway() as gateway:
        ada.say(family, "Dinner is at eight.")
        ada.ask(adas, "/psychopomp here", expect="where I will check in")
        gateway.kill()
        last_sign = signs.latest(folder)
        time.sleep(6)  # Hermes itself handles again what is under five seconds old.
        gateway.start()
        leo.ask(leo.create_room(bot), "PSY-123456")  # By its answer, the first sync is over.
        assert signs.latest(folder) == last_sign

        gateway.kill()
        ada.say(family, "I am back from the hills.")
        time.sleep(6)
        gateway.start()
        wait_for(lambda: signs.latest(folder) != last_sign, "the sign of life")


def test_with_no_adapter_the_post_falls_back_on_hermes_send(home, synapse):
    bot, mia = map(synapse.register, ("Hermes", "Mia"))
    use_matrix(home, bot, room := mia.create_room(bot), mia)
    home.add_plugin("psychopomp")
    script = """
import asyncio, sys
sys.path.insert(0, sys.argv[1])
from hermes_psychopomp.delivery.sender import SendFailed
from hermes_psychopomp.platforms.outbound import Outbound

async def main():
    outbound = Outbound()
    outbound.send(sys.argv[2], f"Dear Mia\\nMEDIA:{sys.argv[1]}/README.md")
    outbound.send_file(sys.argv[2], "Book.html", "<p>Pages</p>")
    try:
        outbound.send("nowhere:1", "Hello")
    except SendFailed as failure:
        print(failure)

asyncio.run(main())
"""
    assert "`hermes send` failed" in home.python(
        script, str(home.path / "plugins/psychopomp"), f"matrix:{room}"
    )
    contents = [event["content"] for event in mia.messages(room)]
    assert contents[0]["body"].startswith("Dear Mia")
    assert [mia.download(c["url"]) for c in contents if c["msgtype"] == "m.file"] == [b"<p>Pages</p>"]
