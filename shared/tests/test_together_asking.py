"""Digests, ``/chats``, ``/forget`` and sealing, with all five in one gateway."""

import json
import re
import threading
import time

import pytest
from all_five import PLUGINS, add_all, set_owners

from shared.testing.files import contents
from shared.testing.model import Call, echo_tool_result
from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER

pytestmark = pytest.mark.together
RUN_JOBS = """
from hermes_cli.env_loader import load_hermes_dotenv; load_hermes_dotenv()
from cron import jobs, scheduler
for job in jobs.load_jobs():
    scheduler.run_job(job)
"""


@pytest.fixture(scope="module")
def five(module_stage):
    home = module_stage.home
    add_all(module_stage)
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    set_owners(home, "telegram:42")
    home.set("platforms.telegram.extra.require_mention", True)
    module_stage.open(home.gateway())
    return module_stage


def talk(five, words, *calls, reply="Done as asked.", by=OWNER):
    five.model.when(words, *calls, reply)
    five.telegram.ask(words, by, expect=reply[:10])
    return five.model.prompt_for(words)


def holders(five, word):
    """The files of the plugins' data and of Hermes's history that hold a word, in any letter case."""
    from hermes_recorder.vault.journal import Journal

    home = five.home.path
    patterns = ("plugin-data/**/*", "state.db*", "sessions/*", "memories/*")
    files = contents(path for pattern in patterns for path in home.glob(pattern))
    files |= {path: repr(Journal(path).read()).encode() for path in files if path.suffix == ".journal"}
    return sorted(
        path.relative_to(home).as_posix() for path, held in files.items() if word.encode() in held.lower()
    )


def test_a_scheduled_digest_is_given_the_whole_week_unless_others_would_read_it(five):
    for number in range(156):
        when = int(time.time()) - (156 - number) * 3600
        five.telegram.say(f"Family line {number}.", (OWNER, HOUSEMATE)[number % 2], FAMILY, date=when)
    wait_for(lambda: holders(five, "family line 155"), "the week to be recorded")
    for name, deliver in ("My digest", "origin"), ("Our digest", f"telegram:{FAMILY.id}"):
        job = {"schedule": "0 3 1 1 *", "prompt": f"{name}, please", "deliver": deliver}
        job |= {"action": "create", "skills": ["chat_recorder:weekly-digest"]}
        assert json.loads(
            talk(five, f"Schedule {name.lower()}", Call("cronjob_manage", job)).tool_results[0]
        )["success"]
    five.model.when("digest, please", Call("chat_recorder_read", {"since": "7 days"}), "A quiet week.")
    five.home.python(RUN_JOBS)
    mine, ours = (five.model.prompt_for(f"{name} digest, please") for name in ("My", "Our"))
    assert "You promised" in mine.user_text
    assert re.findall(r"Family line (\d+)", mine.tool_results[0]) == [str(number) for number in range(156)]
    assert "Family line" not in ours.text


def test_chats_imports_searches_and_links_without_the_model(five):
    telegram, asked = five.telegram, len(five.model.prompts)

    def export(name):
        text = f"14/03/2026, 09:14 - {name}: The {name.lower()}wrench is in the shed\n"
        text += "14/03/2026, 09:15 - A. L.: Thanks\n"
        return telegram.file(text.encode(), f"WhatsApp Chat with {name}.txt", mime_type="text/plain")

    assert "Ines" in telegram.ask(document=export("Ines"), caption="/chats")
    assert [file for file in holders(five, "ineswrench") if "/attachments/" in file] == []
    assert "Ines · Ines\nThe ineswrench is in the shed" in telegram.ask("/chats ineswrench")
    assert "one person" in telegram.ask("/chats link Ines, telegram:43")
    assert "telegram:43, whatsapp:ines" in telegram.ask("/chats people")
    telegram.ask("/chats unlink whatsapp:Ines", expect="of its own")
    assert "It records telegram" in telegram.ask("/chats")
    assert "owner" in telegram.ask("/chats ineswrench", HOUSEMATE)
    assert "private" in telegram.ask("/chats@hermes_test_bot", to=FAMILY)
    assert len(five.model.prompts) == asked
    telegram.ask(document=export("Omar"))
    assert "Omar" in telegram.ask("/chats", reply_to_message=telegram.received[-1])


def test_a_marker_that_was_said_remembered_and_recalled_is_forgotten_everywhere(five):
    telegram, model, fact = five.telegram, five.model, "Ada takes zqmarkerol for her heart."
    remember = Call("bilinc_remember", {"key": "pills", "value": fact})
    note = Call("memory", {"action": "add", "target": "user", "content": "Is on Zqmarkerol"})
    talk(
        five,
        "The bins go on Friday. I take zqmarkerol now.",
        remember,
        note,
        reply="Remembered: zqmarkerol.",
    )
    telegram.ask("/psychopomp write Sailing: We went sailing. The zqmarkerol makes me tired.", expect="Book")
    telegram.ask("/new")
    telegram.ask("/approve")
    search = Call("chat_recorder_search", {"query": "zqmarkerol"})
    assert (
        fact
        in talk(
            five, "What does Ada take for her heart?", search, reply="It is zqmarkerol. Anything else?"
        ).text
    )
    assert "owner" in telegram.ask("/forget zqmarkerol", HOUSEMATE)

    release = threading.Event()
    model.when("think hard", lambda _: release.wait(60) and "Thought.")
    telegram.settle()
    telegram.say("think hard")
    model.prompt_for("think hard")
    since = len(telegram.sent)
    telegram.say("/forget zqmarkerol")
    wait_for(lambda: holders(five, "/forget"), "the command to arrive")
    release.set()
    listing = telegram.wait_for_message(OWNER, "/forget yes", since).text
    print(listing)
    assert all(
        place in listing for place in ("vault", "ilinc", "Hermes's history", "Hermes's memory", "Book")
    )
    assert not any("/forget zq" in prompt.text for prompt in model.prompts)
    assert holders(five, "zqmarkerol")
    answer = telegram.ask("/forget yes")
    print(answer)
    assert all(copy in answer for copy in ("logs", "backups", "platform"))

    later = talk(five, "And what does Ada take for her heart now?")
    assert "zqmarkerol" not in json.dumps(later.body).lower()
    assert "Anything else?" in later.text
    assert holders(five, "zqmarkerol") == []
    assert "state.db" in holders(five, "the bins go on friday")
    assert not five.services["bilinc"].values("::pills")
    assert "zqmarkerol" in talk(five, "I take zqmarkerol now.").user_text


def test_numbers_pick_and_other_peoples_words_stay(five):
    telegram = five.telegram
    talk(five, "The zqquince is ripe.")
    talk(five, "Sell the zqquince tree.")
    talk(five, "My secret zqquince plan.", by=HOUSEMATE)
    telegram.say("I love zqquince jam.", HOUSEMATE, FAMILY)
    listing = telegram.ask("/forget zqquince")
    assert "secret" not in listing
    [number] = re.findall(r"(\d)\. “Sell", listing)
    assert "list has 3" in telegram.ask("/forget 9")
    telegram.ask(f"/forget {number}", expect="2 on the list stayed")
    assert (holders(five, "sell the zq"), bool(holders(five, "zqquince is ripe"))) == ([], True)
    telegram.ask("/forget zqquince", expect="by Ben")
    telegram.ask("/forget yes", expect="1 on the list stayed")
    assert holders(five, "zqquince is ripe") == []
    assert holders(five, "love zqquince jam")
    assert "secret zqquince" in talk(five, "What was my plan?", by=HOUSEMATE).text


def test_a_letter_that_was_drafted_in_the_chat_is_gone_once_it_is_sealed(five):
    telegram, model = five.telegram, five.model
    letter = "Dear Sam,\nI forgave you long ago for sinking the zqskiff at Kiel.\nLove, Ada"
    talk(five, "The dentist is on Monday.")
    talk(
        five,
        "Help me write to Sam for if I die. I forgive him for sinking the zqskiff.",
        reply=f"How about this?\n{letter}",
    )
    model.when("Seal it", Call("psychopomp_seal_letter", {"to": "Sam", "text": letter}), echo_tool_result)
    telegram.ask("Seal it", expect="characters to Sam")
    asked = len(model.prompts)
    print(telegram.ask("/approve", expect="drafts are erased"))
    assert "The dentist is on Monday." in talk(five, "What is next?").text
    assert not any("zqskiff" in json.dumps(prompt.body) for prompt in model.prompts[asked:])
    assert holders(five, "zqskiff") == []


def test_the_terminal_chat_stops_sending_what_it_still_holds_in_memory(five):
    with five.home.repl() as repl:
        repl.expect("❯")
        for typed, shown in (
            ("The zqcli is blue. The sky too.", "Noted"),
            ("/forget zqcli", "/forget yes"),
            ("/forget yes", "Removed from"),
        ):
            repl.type(typed, expect=shown)
        repl.type("And the sea?", expect="Noted")
        later = five.model.prompt_for("And the sea?").text
    assert ("zqcli" in later, "The sky too." in later) == (False, True)


def test_all_five_add_at_most_1300_tokens_to_a_turn(five, home, model):
    """A token is taken as four characters, as Hermes takes it."""

    def size(prompt):
        return len(json.dumps([prompt.body["tools"], prompt.body["messages"][0]], ensure_ascii=False)) / 4

    five.telegram.ask("/new")
    five.telegram.ask("/approve")
    five.home.ask("How large?")
    home.ask("How large?")
    added = size(five.model.prompt_for("How large?")) - size(model.prompt_for("How large?"))
    print(f"{len(PLUGINS)} plugins add {added:.0f} tokens")
    assert 300 < added <= 1300
