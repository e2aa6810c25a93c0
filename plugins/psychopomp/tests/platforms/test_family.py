"""The whole passage in a real gateway with default settings, for a family that reads no English."""

import re

import pytest
from world import pass_days, pass_grace

from hermes_psychopomp._shared.privacy.markers import CODE
from shared.testing.platforms import Email
from shared.testing.servers import wait_for
from shared.testing.telegram import HOUSEMATE, OWNER, Person

pytestmark = pytest.mark.slow

CARMEN, SAMIR = Person(55, "Carmen"), Person(56, "سمير")
ENGLISH = re.compile(
    r"\b(?:the|and|you|your|is|to|of|for|from|with|by|on|I|code|letter|book|message|agent)\b", re.I
)


def test_one_witness_in_spanish_by_email_and_one_in_arabic(stage):
    home, telegram, email = stage.home, stage.telegram, stage.open(Email())
    home.use_telegram(telegram, OWNER, HOUSEMATE)
    home.add_plugin("psychopomp", owners=["telegram:42"])
    email.people[CARMEN.id] = CARMEN
    email.connect(home)
    folder = home.data_dir("psychopomp")
    with home.gateway():
        telegram.ask("/psychopomp here", expect="I wait 24 hours")
        spanish = telegram.ask("/psychopomp invite Carmen in Spanish", expect="PSY-JOIN")
        email.ask(
            f"{CODE.search(spanish)[0]}\n\nGracias,\nCarmen", CARMEN, Subject="Hola", expect="confianza"
        )
        arabic = telegram.ask("/psychopomp invite سمير in Arabic", expect="PSY-JOIN")
        telegram.ask(CODE.search(arabic)[0], SAMIR, expect="شكرًا لقبولك")
        telegram.ask("/psychopomp write 1998: 🌊", expect="is in your Book")
        telegram.ask("/psychopomp seal Carmen via Carmen: Te quiero.", expect="greet them in Spanish")
        telegram.ask("Good morning", HOUSEMATE)
        telegram.ask("/psychopomp seal Mia via telegram:43: 🍐", expect="belongs to “Ben")
        telegram.say("Who is this?", Person(66, "Eve"))
        telegram.ask("/psychopomp seal Kit via telegram:66: 🍐", expect="is sealed")
        telegram.wait_for_message(OWNER, "belongs to “Eve")
        for name in ("Mia", "Kit"):
            telegram.ask(f"/psychopomp withdraw {name}", expect="withdrawn")

        home.set("plugins.entries.psychopomp.settings.silence_days", 0)
        telegram.ask("/psychopomp read nothing", expect="no such page")
        telegram.ask("/psychopomp set silence_days 30", expect="silence_days is now 30")
        telegram.ask("/psychopomp watch", expect="keeping watch")

        pass_days(folder, 39)
        mail = email.wait_for_message(CARMEN, "significa que Ada ha fallecido")
        code = CODE.search(telegram.wait_for_message(SAMIR, "الرمز هو").text)[0]
        answer = f"{CODE.search(mail.text)[0]}\n\n{email.quote(mail)}"
        email.ask(answer, CARMEN, reply_to=mail, expect="Dentro de 24 horas")
        telegram.wait_for_message(SAMIR, "بعد 24 ساعة")
        telegram.ask("توقف", SAMIR, expect="لقد توقفت")
        email.wait_for_message(CARMEN, "me he detenido")
        telegram.ask(code, SAMIR, expect="سأسلّم")
        pass_grace(folder)
        assert email.wait_for_message(CARMEN, "Te quiero").raw["Subject"] == "Una carta de Ada para Carmen"
        telegram.ask("LIBRO", SAMIR, expect="الكتاب في طريقه")
        [book] = wait_for(lambda: [file for sent in telegram.sent for file in sent.files], "Samir's copy")

    assert book.name == "كتاب-Ada.html" and b'dir="rtl"' in book.content
    mails = email.sent_to(CARMEN)
    assert [upload.name for mail in mails for upload in mail.uploads] == ["El-Libro-de-Ada.html"]
    read = [spanish, arabic, *(sent.text for sent in telegram.sent if sent.chat_id == SAMIR.id)]
    read += [f"{mail.raw['Subject']}\n{mail.text}" for mail in mails]
    assert [text for text in read if ENGLISH.search(text)] == []
