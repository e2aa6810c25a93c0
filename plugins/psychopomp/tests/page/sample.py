"""A made-up year of Ada's life, for the pictures and for the tests of how the page looks."""

from datetime import UTC, datetime

from world import ADA, LEO

from hermes_psychopomp._shared.confidential import CODE
from hermes_psychopomp.watch import answers, outbox
from hermes_psychopomp.watch.state import DAY

from .windows import service_of

TITLES = [
    "Learning to be slow",
    "A letter from Noor",
    "The long way home",
    "Soup, and forgiveness",
    "What Dad taught me about knots",
    "First frost",
    "Everyone at one table",
]
LAST_PAGE = """\
We walked to the lighthouse in the rain, because Mia insisted, and she was right. Sam carried the \
thermos and complained the whole way up, happily.
On Thursday I finally rang my brother. We talked about nothing for an hour, and it was the best hour of \
the week.
I am grateful for wet dogs, warm kitchens and second chances.
To the people who love me: you were the weather I liked best."""


def receive(service, sender, text):
    """Do a gateway's part: take a message, and send all that is waiting."""
    with service.profile.writing() as (watch, _):
        answers.receive(watch, sender, text, is_admitted=False)
        _send_all(watch)


def keep_watch(service, silent_days=0):
    service.enrol(ADA, "Ada")
    receive(service, LEO, CODE.search(service.invite("Leo").message)[0])
    service.watch()
    with service.profile.writing() as (watch, _):
        watch.pass_time(0, listening=True)
        for _ in range(silent_days):
            watch.pass_time(DAY, listening=True)
            _send_all(watch)


def _send_all(watch):
    while parcel := outbox.claim(watch):
        outbox.delivered(watch, parcel)


def live_a_year(profile):
    """Every step is done, and most weeks up to this one have a page."""
    year, this_week, _ = datetime.now(UTC).isocalendar()
    for week in range(1, this_week):
        if week % 9 != 4 and week not in (30, 32):
            sunday = datetime.fromisocalendar(year, week, 7).replace(tzinfo=UTC)
            service_of(profile, sunday.timestamp).write_page(TITLES[week % len(TITLES)], "A good week.")
    service = service_of(profile)
    service.write_page("The lighthouse in the rain", LAST_PAGE)
    keep_watch(service)
    service.seal("Mia", "The quince tree is yours.", channel="telegram:77", subject="For a rainy day")
    service.seal("Sam", "You were right about the boat.")
    service.confirm_rehearsal(service.rehearse().code)
