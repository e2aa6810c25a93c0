"""A made-up year of Ada's life, for the pictures and for the tests of how the page looks."""

import io
import random
from datetime import timedelta
from itertools import cycle

from PIL import Image, ImageDraw, ImageOps
from world import ADA, LEO

from hermes_psychopomp._shared.privacy.markers import CODE
from hermes_psychopomp.model.attachments import Upload
from hermes_psychopomp.model.pages import Page
from hermes_psychopomp.model.state import DAY, new_id
from hermes_psychopomp.watch import answers, outbox

from .windows import service_of

WEEK = timedelta(weeks=1)
POEM = """\
The tide goes out,
    the tide comes in,
        and I am here.

That is all,
    and it is plenty."""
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


def seaside(number=0, size=(1200, 640)):
    """A drawn stand-in for a photo, which differs with ``number``."""
    chance, (width, height) = random.Random(number), size
    sky = Image.linear_gradient("L").resize(size)
    picture = ImageOps.colorize(sky, (84 + number % 60, 116, 150), (255, 214, 160))
    draw, x = ImageDraw.Draw(picture), chance.uniform(0.6, 0.8) * width
    draw.rectangle((0, 0.72 * height, width, height), (62, 98, 120))
    draw.ellipse((x - 0.36 * width, 0.62 * height, x + 0.5 * width, 1.5 * height), (58, 78, 62))
    unit = height / 20
    for top, colour in zip(range(5, 13, 2), cycle(("#f4efe6", "#a8402f"))):
        wide, wider = ((0.6 + row / 20) * unit for row in (top, top + 2))
        upper, lower = top * unit, (top + 2) * unit
        draw.polygon([(x - wide, upper), (x + wide, upper), (x + wider, lower), (x - wider, lower)], colour)
    draw.rectangle((x - unit / 2, 4 * unit, x + unit / 2, 5 * unit), "#ffe9a8")
    draw.polygon([(x - unit, 4 * unit), (x + unit, 4 * unit), (x, 3 * unit)], "#33302c")
    picture.save(file := io.BytesIO(), "JPEG", quality=82)
    return Upload("image/jpeg", file.getvalue())


def fill(service, pages, photo=seaside):
    """A page for each of the last weeks, each with its own photo, in one transaction."""
    with service.profile.writing() as (watch, records):
        for age in range(pages):
            text = "\n".join([LAST_PAGE] * (8 if age % 10 == 3 else 2)) if age % 10 != 5 else POEM
            page = Page(
                new_id(), "week", TITLES[age % len(TITLES)], text, watch.now, service.today - age * WEEK
            )
            page.files = records.attach([photo(age)])
            records.put_page(page)


def live_a_year(profile):
    """Every step is done, and most weeks up to this one have a page."""
    service = service_of(profile)
    for week in service.year().weeks:
        if week.when == "past" and week.number % 9 != 4 and week.number not in (30, 32):
            service.write_page(TITLES[week.number % len(TITLES)], "A good week.", day=week.day)
    service.write_page("The lighthouse in the rain", LAST_PAGE, files=[seaside()])
    keep_watch(service)
    service.seal("Mia", "The quince tree is yours.", channel="telegram:77", subject="For a rainy day")
    service.seal("Sam", "You were right about the boat.", day=service.today + 200 * WEEK)
    service.confirm_rehearsal(service.rehearse().code)
    service.make_kit(profile.path / "kit", 3, 2)
