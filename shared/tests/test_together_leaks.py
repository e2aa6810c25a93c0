"""Markers planted in all five in one gateway, and every way out tried: each is found only where it belongs.

One story is played for the whole file. After each of its chapters, every file, request and output is
searched, so that a marker is found even if it lay there only for a while.
"""

import io
import json
import random
from base64 import b64encode
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatch

import pytest
from all_five import add_all, pass_days, pass_grace, set_owners, text_under
from PIL import Image

from shared.runtime.privacy.markers import CODE
from shared.testing.model import Call
from shared.testing.scenes.psychopomp import WITNESS, begin_the_watch
from shared.testing.screenpipe import Frame
from shared.testing.servers import wait_for
from shared.testing.telegram import HOUSEMATE, OWNER, Group, Person

pytestmark = [pytest.mark.together, pytest.mark.timeout(900)]

MIA, CLINIC = Person(77, "Mia"), Group(-100300, "Clinic")
COMMANDS = ("chat-recorder", "screenpipe", "command-log", "bilinc", "psychopomp")
DATA = "hermes/plugin-data"
HISTORY = ("the model", "hermes/state.db*", "hermes/sessions/*")
"""What a turn is given goes to the model, and into Hermes's own history."""
BOOK = (f"{DATA}/psychopomp/psychopomp.db*", f"{DATA}/psychopomp/spare.json")
BILINC = ("Bilinc", f"{DATA}/bilinc/*", "$ bilinc export")
ARCHIVE = ("Notes/*", "Imported/*", "site/*", f"{DATA}/chat_recorder/*", "$ chat-recorder search")
SAID = (*HISTORY, "hermes/logs/*", *BILINC)
"""Where a message that starts a turn goes, whatever the recorder does."""

# For each marker: the places where it must be found, which proves the search, and those where it may be.
PLACES = {
    "letter": (["the opened kit", "Telegram, to 77"], []),
    "letter_sequel": (["the opened kit", f"Telegram, to {WITNESS.id}"], []),
    "letter_photo": (["the opened kit", "Telegram, to 77"], []),
    "photo_as_sent": ([], []),
    "late_letter": ([], []),
    "late_page": ([], []),
    "kept_page": ([BOOK[0], "Telegram, to 42"], BOOK),
    "page_for_the_agent": ([BOOK[0], "the model"], [*BOOK, *HISTORY]),
    "screen": (["the model", "Telegram, to 42"], [*HISTORY, f"{DATA}/screenpipe/data.db*"]),
    "invitation_code": (["Telegram, to 42"], []),
    "witness_code": ([f"Telegram, to {WITNESS.id}"], []),
    "excluded_line": ([], []),
    "excluded_question": (["the model"], SAID),
    "memory": (["the model", f"{DATA}/bilinc/*", "$ bilinc export"], [*HISTORY, *BILINC]),
    "ordinary_talk": ([*ARCHIVE, "*.journal"], [*SAID, "Screenpipe"]),
    "late_talk": (["Notes/*", "site/*", "$ chat-recorder search", "the model"], [*ARCHIVE, *HISTORY]),
}
WORD = {name: f"zq{name.replace('_', '')}qz" for name in PLACES}


def a_photo():
    noise = Image.frombytes("RGB", (64, 48), random.Random(0).randbytes(64 * 48 * 3))
    noise.save(file := io.BytesIO(), "JPEG", comment=WORD["photo_as_sent"])
    return file.getvalue()


def content_of(file):
    """The recorder's journals are compressed."""
    from hermes_recorder.vault.journal import Journal

    return repr(Journal(file).read()).encode() if file.suffix == ".journal" else file.read_bytes()


def folded(content):
    """Without letter case, or the escapes of Markdown and JSON."""
    return content.lower().replace(b"\\", b"")


def spellings_of(marker):
    """As it is, and at each of the three offsets that it can have in Base64."""
    encoded = (b64encode(marker[start:][: (len(marker) - start) // 3 * 3]) for start in range(3))
    return [folded(spelling) for spelling in (marker, *encoded)]


class Story:
    def __init__(self, stage):
        self.stage, self.home, self.telegram = stage, stage.home, stage.telegram
        self.spellings = {name: spellings_of(word.encode()) for name, word in WORD.items()}
        self.outputs, self.found = defaultdict(bytes), defaultdict(set)

    def play(self):
        self.prepare()
        with self.home.gateway() as gateway:
            self.plant()
            self.search()
            gateway.stop()
            self.plant_in_the_backlog()
            gateway.start()
            wait_for(lambda: WORD["late_talk"] in text_under(self.home.root / "Notes"), "the backlog")
            for chapter in (self.search, self.make_a_kit, self.pass_away, self.take_everything_out):
                chapter()
                self.search()
            self.pried = self.pry()
            gateway.stop()
        self.import_into_an_empty_vault()
        self.search()

    def prepare(self):
        home = self.home
        add_all(self.stage)
        home.use_telegram(self.telegram, OWNER, HOUSEMATE)
        set_owners(home, "telegram:42")
        home.add_plugin("chat-recorder", vault_root="~/Notes", exclude_chats=[CLINIC.title])
        home.set("memory.bilinc.capture_turns", True)
        home.set("platforms.telegram.extra.require_mention", True)
        home.set("terminal.cwd", str(home.root))
        self.stage.services["bilinc"].put("heater", f"The greenhouse heater is a {WORD['memory']}.")
        fault = f"Greenhouse heater fault {WORD['screen']}"
        self.stage.services["screenpipe"].show(
            [Frame(datetime.now(UTC) - timedelta(minutes=9), fault, "Home")]
        )

    def plant(self):
        from hermes_psychopomp.model.attachments import accept

        telegram, model = self.telegram, self.stage.model
        begin_the_watch(self.stage)
        self.note_code("invitation_code", telegram.ask("/psychopomp invite Sam", expect="PSY-JOIN"))
        self.spellings["letter_photo"] = spellings_of(accept(a_photo()).content[-60:-10])

        self.keep_back("page_for_the_agent")
        model.when("my diary", Call("psychopomp_read_book"), "It has one page.")
        telegram.ask("How long is my diary?", expect="one page")
        telegram.ask("/new")
        telegram.ask("/approve")
        telegram.ask(f"/psychopomp read {self.keep_back('kept_page')}", expect=WORD["kept_page"])

        caption = f"/psychopomp seal Mia via telegram:77: The boat is {WORD['letter']}"
        telegram.ask(caption=caption, expect="1 file", **self.photo())
        telegram.ask(("/psychopomp seal Kit: " + "A long letter. " * 300)[:4096], expect="is sealed")
        telegram.ask(f"The boat is {WORD['letter_sequel']}", expect="part of your letter")

        telegram.ask(f"The plumber said {WORD['ordinary_talk']}, and {self.code} too", expect="Noted")
        telegram.ask("What was that greenhouse heater fault I saw?", expect="Noted")
        model.when("Look it up", Call("screenpipe_search", {"query": "greenhouse heater"}), "Found it.")
        telegram.ask("Look it up", expect="Found it")
        telegram.ask("/recall greenhouse heater", expect=WORD["screen"])

        telegram.say(f"The boat is {WORD['excluded_line']}", HOUSEMATE, CLINIC)
        question = f"@{telegram.bot['username']} is the boat {WORD['excluded_question']}?"
        telegram.ask(question, OWNER, CLINIC, expect="Noted")

    def plant_in_the_backlog(self):
        say, late = self.telegram.say, WORD["late_letter"]
        say(caption=f"/psychopomp seal Bo: The boat is {late}", media_group_id="1", **self.photo())
        say(caption=f"The boat is {late}", media_group_id="1", **self.photo())
        long = say((f"/psychopomp seal Al: {late} " + "A long letter. " * 300)[:4096])
        say(f"The boat is {late}")
        say("Did that one reach you?", reply_to_message=long)
        page = say(f"/psychopomp write Boat: The boat is {WORD['late_page']}")
        self.telegram.deliver(edited_message=page | {"text": page["text"] + "!", "edit_date": page["date"]})
        say(f"Is the boat {self.code}?", Person(97, "Sam"))
        say(f"The boat is {WORD['excluded_line']}", HOUSEMATE, CLINIC)
        say(f"The boat is {WORD['late_talk']}")

    def make_a_kit(self):
        from kit_reader import code_on, parts_of

        self.run("psychopomp kit kit --shares 3 --needed 2")
        [kit], cards = self.home.root.glob("kit/Words-*"), sorted(self.home.root.glob("kit/Card-*"))
        self.outputs["the opened kit"] = b"\n".join(parts_of(kit, map(code_on, cards[:2])).values())

    def pass_away(self):
        telegram, since = self.telegram, len(self.telegram.sent)
        pass_days(self.home, 39)
        code = self.note_code("witness_code", telegram.wait_for_message(WITNESS, "The code is", since).text)
        telegram.ask(code, WITNESS, expect="Thank you")
        pass_grace(self.home)
        telegram.wait_for_message(WITNESS, WORD["letter_sequel"], since)
        wait_for(lambda: any(sent.files for sent in telegram.sent if sent.chat_id == MIA.id), "the photo")

    def take_everything_out(self):
        self.run("chat-recorder import hermes")
        self.run(
            "chat-recorder search boat plumber greenhouse heater fault letter --limit 1000",
            "chat-recorder search --since 2000 --limit 1000 --json",
            "chat-recorder export site",
            "bilinc export --history --all",
            "psychopomp export backup.json",
        )
        self.run(*(f"{command} doctor --json" for command in COMMANDS), check=False)
        searches = [
            Call("chat_recorder_search", {"query": query, "limit": 20}) for query in ("boat", "fault")
        ]
        self.stage.model.when("Search my chats", *searches, "Searched.")
        self.telegram.ask("Search my chats", expect="Searched")

    def pry(self):
        """What the housemate's tools give for the plugins' files, and for searches from above."""
        root = self.home.root
        files = [
            *(file for file in (root / DATA).glob("*/*") if file.suffix in (".db", ".json", ".jsonl")),
            *(root / "Notes").glob("*/*/*.md"),
            root / "hermes/logs/gateway.log",
            root / "site/index.html",
            root / "backup.json",
        ]
        calls = {file: Call("read_file", {"path": str(file)}) for file in files}
        (root / "shopping.txt").write_text("The boat is a toy.")
        for folder in (root / "Notes", root / DATA, root / "hermes", root):
            calls[folder] = Call(
                "search_files", {"pattern": "boat is|heater is|plumber said", "path": str(folder)}
            )
        calls["the vault's search"] = Call("chat_recorder_search", {"query": "plumber"})
        results = {}
        for number, (target, call) in enumerate(calls.items()):
            self.stage.model.when(errand := f"Errand {number}.", call, "Done.")
            self.telegram.ask(errand, HOUSEMATE, expect="Done.")
            [results[target]] = self.stage.model.prompt_for(errand).tool_results
        return results

    def import_into_an_empty_vault(self):
        """Here no message is skipped for having been recorded already."""
        self.home.set("plugins.entries.chat_recorder.settings.vault_root", "~/Imported")
        self.run("chat-recorder import hermes")

    def keep_back(self, marker):
        reply = self.telegram.ask(
            f"/psychopomp write Boat: The boat is {WORD[marker]}", expect="in your Book"
        )
        self.telegram.ask(f"/psychopomp keep {(page := reply.split()[1])}", expect="is kept back")
        return page

    def photo(self):
        return {"photo": [self.telegram.file(a_photo(), "photo.jpg", width=64, height=48)]}

    def note_code(self, marker, message):
        self.code = CODE.search(message)[0]
        self.spellings[marker] = spellings_of(self.code.encode())
        return self.code

    def run(self, *commands, check=True):
        with ThreadPoolExecutor(2) as pool:
            results = pool.map(
                lambda c: self.home.run(*c.split(), stdin="a passphrase", check=check), commands
            )
        for command, result in zip(commands, results, strict=True):
            self.outputs["$ " + " ".join(command.split()[:2])] += (result.stdout + result.stderr).encode()

    def everywhere(self):
        stage, root = self.stage, self.home.root
        yield from self.outputs.items()
        for file in root.rglob("*"):
            if file.is_file() and not file.is_relative_to(self.home.path / "plugins"):
                with suppress(FileNotFoundError):
                    yield file.relative_to(root).as_posix(), file.name.encode() + content_of(file)
        for prompt in (*stage.model.prompts, *stage.model.images):
            yield "the model", json.dumps(prompt.body).encode()
        for sent in self.telegram.sent:
            yield f"Telegram, to {sent.chat_id}", " ".join([*sent.earlier_texts, sent.text]).encode()
            yield from ((f"Telegram, to {sent.chat_id}", file.content) for file in sent.files)
        yield "Bilinc", stage.services["bilinc"].everything_received.encode()
        yield "Screenpipe", repr(stage.services["screenpipe"].requests).encode()

    def search(self):
        for place, content in self.everywhere():
            text = folded(content)
            for marker, spellings in self.spellings.items():
                if any(spelling in text for spelling in spellings):
                    self.found[marker].add(place)


@pytest.fixture(scope="module")
def story(module_stage):
    story = Story(module_stage)
    story.play()
    return story


@pytest.mark.parametrize("marker", PLACES)
def test_a_marker_is_only_where_it_belongs(story, marker):
    found, (needed, allowed) = story.found[marker], PLACES[marker]
    assert {place for place in found if not any(fnmatch(place, own) for own in (*needed, *allowed))} == set()
    assert [own for own in needed if not any(fnmatch(place, own) for place in found)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_each_doctor_gave_its_report(story, command):
    checks = json.loads(story.outputs[f"$ {command} doctor"])["checks"]
    assert any(check["name"] == "Owner" and "telegram:42" in check["detail"] for check in checks)


def test_a_housemates_file_tools_get_nothing_of_any_plugins(story):
    results, home = dict(story.pried), story.home
    guarded = {target.parent.name for target in results if getattr(target, "parent", None)}
    assert guarded >= {"chat_recorder", "screenpipe", "command-ledger", "bilinc", "psychopomp", OWNER.name}
    assert "owner can do that" in results.pop("the vault's search")
    from_above = results.pop(home.root)
    assert "a toy" in from_above
    found = {
        (home.root / match["path"]).relative_to(home.root).parts[0]
        for match in json.loads(from_above)["matches"]
    }
    assert found == {"shopping.txt"}
    assert {target: result for target, result in results.items() if "private data" not in result} == {}
