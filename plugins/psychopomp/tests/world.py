"""The real store, service and keeper, on made-up clocks and with a made-up post."""

import tempfile
from dataclasses import dataclass, replace
from datetime import UTC
from pathlib import Path

from hermes_psychopomp._shared.hermes.caller import Caller
from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.actions.service import Service
from hermes_psychopomp.delivery.scheduler import Scheduler
from hermes_psychopomp.delivery.sender import SendFailed, TakesNoFiles
from hermes_psychopomp.model.state import DAY, HOUR, platform_of
from hermes_psychopomp.settings import Settings
from hermes_psychopomp.storage import signs
from hermes_psychopomp.storage.profile import Profile
from hermes_psychopomp.watch import answers, outbox
from hermes_psychopomp.wording.languages import language
from hermes_psychopomp.wording.phrases import reader
from shared.testing.files import contents


def scratch_folder():
    """In memory where there is such a disk: these tests commit thousands of times."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None)


def person(platform, user_id):
    return Caller("chat", platform, user_id, user_id, "dm")


ADA, ADA_ON_SIGNAL = person("telegram", "42"), person("signal", "ada")
LEO, NOOR, STRANGER = person("telegram", "99"), person("matrix", "noor"), person("irc", "eve")
MIA = "telegram:77"
LETTER = "The quince tree is yours now, and so is the recipe."
PAGE = "We walked to the lighthouse in the rain."
ENGLISH = reader(language("en"), "Leo", "Ada")
START = 1_800_000_000


class Crash(BaseException):
    """The process is killed."""


@dataclass
class Sent:
    address: str
    text: str
    file: str = ""
    content: bytes = b""
    """Of a file that is not text."""

    @property
    def is_carried(self):
        return bool(self.file) or any(words in self.text for words in (LETTER, PAGE, "the boat"))


class FakePost:
    def __init__(self):
        self.sent, self.names = [], {}
        self.platforms = {"telegram", "matrix", "signal"}
        self.blocked, self.without_files, self.failing_uploads = set(), set(), set()
        self.after_send = lambda _: None

    def connected(self):
        return frozenset(self.platforms)

    def accounts(self):
        return {"telegram": "@bot (Telegram)"}

    def name_at(self, address):
        return self.names.get(address, "")

    def is_ready(self, address):
        return True

    def longest(self, address):
        return 2000

    def send(self, address, text, file="", content=b""):
        if address in self.blocked or platform_of(address) not in self.platforms:
            raise SendFailed("blocked")
        self.sent.append(Sent(address, text, file, content))
        self.after_send(self.sent[-1])

    def send_file(self, address, name, content):
        if address in self.without_files:
            raise TakesNoFiles("no files")
        if address in self.failing_uploads:
            raise SendFailed("upload failed")
        self.send(address, *(("", name, content) if isinstance(content, bytes) else (content, name)))


class World:
    def __init__(self, folder, **settings):
        self.folder, self.calendar, self.stopwatch, self.post = folder, START, 0, FakePost()
        self.profile = Profile(folder, Settings(**settings), lambda: self.calendar, UTC)
        self.restart()

    @property
    def service(self):
        return Service(self.profile, "the page")

    @property
    def state(self):
        with self.profile.reading() as (watch, _):
            return watch.state

    def configure(self, **settings):
        self.profile = replace(self.profile, settings=replace(self.profile.settings, **settings))

    def restart(self):
        self.keeper = Scheduler(
            self.folder, lambda: self.profile, self.post, lambda: self.stopwatch, lambda _: None
        )

    def tick(self, seconds=30):
        self.calendar += seconds
        self.stopwatch += seconds
        self.keeper.step()

    def wait(self, days=0, hours=0, stride=DAY):
        """Needs the ``long_laps`` fixture. A short tick comes first, as one does in a gateway."""
        self.tick()
        left = days * DAY + hours * HOUR
        while left > 0:
            self.tick(min(left, stride))
            left -= stride

    def receive(self, sender, text, is_admitted=False):
        with self.profile.writing() as (watch, _):
            return answers.receive(watch, sender, text, is_admitted=is_admitted)

    def says(self, sender, text):
        reply, _ = self.receive(sender, text)
        self.keeper.step()
        return reply

    def owner_speaks(self):
        signs.leave(self.folder, "a message on Telegram")

    def add_witness(self, name, sender):
        self.says(sender, CODE.search(self.service.invite(name).message)[0])

    def set_up(self):
        """Ada, her witness Leo, a page, a letter to Mia and one for Sam, and the watch begun."""
        self.service.enrol(ADA, "Ada")
        self.add_witness("Leo", LEO)
        self.service.write_page("The lighthouse", PAGE)
        self.service.seal("Mia", LETTER, channel=MIA)
        self.service.seal("Sam", "Sam, you were right about the boat.")
        self.service.watch()
        self.post.sent.clear()
        return self

    def texts(self, to, holding=""):
        address = to if isinstance(to, str) else to.identity
        return [sent.text for sent in self.post.sent if sent.address == address and holding in sent.text]

    def code(self, witness=LEO):
        return CODE.search(self.texts(witness, "The code is")[-1])[0]

    def wrong_code(self):
        live = {CODE.search(sent.text)[0] for sent in self.post.sent if "The code is" in sent.text}
        return next(code for n in range(100) if (code := f"PSY-1000{n:02}") not in live)

    def carried(self):
        return [sent for sent in self.post.sent if sent.is_carried]


def files_holding(folder, *secrets):
    files = contents(folder.rglob("*"))
    return [path for path, content in files.items() if any(secret.encode() in content for secret in secrets)]


def prepare(folder, witness, owner=ADA, days=39):
    """Leave a home's watch as ``days`` of silence would, with the last step still to be taken."""
    folder.mkdir(parents=True, exist_ok=True)
    service = Service(profile := Profile(folder, Settings()), "a test's setup")
    service.enrol(owner, "Ada")
    code = CODE.search(service.invite("Leo").message)[0]
    with profile.writing() as (watch, _):
        answers.receive(watch, witness, code, is_admitted=False)
        while parcel := outbox.claim(watch):
            outbox.delivered(watch, parcel)
    service.write_page("The lighthouse", PAGE)
    service.watch()
    pass_days(folder, days)


def pass_days(folder, days):
    """Move a stored watch on. What falls due on the last day is left for the gateway to send."""
    with Profile(folder, Settings()).writing() as (watch, _):
        watch.pass_time(0, listening=True)
        for _ in range(days):
            while parcel := outbox.claim(watch):
                outbox.delivered(watch, parcel)
            watch.pass_time(DAY, listening=True)


def pass_grace(folder):
    with Profile(folder, Settings()).writing() as (watch, _):
        assert watch.state.phase == "grace"
        watch.pass_time(0, listening=True)
        watch.pass_time(DAY, listening=True)
