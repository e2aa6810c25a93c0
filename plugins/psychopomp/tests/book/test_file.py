"""The Book as one file: its lines, its links, and its photos."""

import io
import random
import re
from base64 import b64decode
from datetime import date

import pytest
from PIL import Image

from hermes_psychopomp.book import html
from hermes_psychopomp.model.attachments import accept
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.wording.languages import language

POEM = "  Over the hill\n\tand far away\n\nwe went"


def noise(seed, size=(800, 600)):
    Image.frombytes("L", size, random.Random(seed).randbytes(size[0] * size[1])).save(
        file := io.BytesIO(), "JPEG"
    )
    return accept(file.getvalue())


def photos_in(html):
    return [
        Image.open(io.BytesIO(b64decode(data)))
        for data in re.findall('src="data:image/jpeg;base64,(.*?)"', html)
    ]


def test_line_breaks_and_indents_are_kept(fresh):
    page = fresh.service.write_page("", f"\r\n{POEM}\r\n{'long ' * 30}\r\nnext")
    assert page.stanzas == ["  Over the hill\n\tand far away", "we went", ("long " * 30).strip(), "next"]
    assert '<p dir="auto">  Over the hill\n\tand far away</p>' in fresh.service.book().html
    assert POEM in html.as_text(language("en"), [page])


def test_the_years_come_first_and_every_link_leads_somewhere(fresh):
    for year in (2024, 2016, 2024):
        fresh.service.write_page("", POEM, day=date(year, 12, 31))
    html = fresh.service.book().html
    links = re.findall('href="#(.*?)"', html)
    assert links[:2] == ["year-2016", "year-2024"]
    assert set(links) == set(re.findall(' id="(.*?)"', html))
    assert html.count("Back to 2024") == 2


def test_a_page_may_be_a_photo_alone_until_that_is_removed(fresh):
    page = fresh.service.write_page("", " ", files=[noise(1)])
    fresh.service.write_page("", "Mine", kept_back=True, files=[noise(2)])
    assert [photo.size for photo in photos_in(fresh.service.book().html)] == [(800, 600)]
    with pytest.raises(Refusal, match="page is empty"):
        fresh.service.edit_page(page.id, keep_files=[])


def test_photos_shrink_until_the_book_fits_and_a_long_voice_note_is_mentioned(fresh):
    for seed in range(4):
        fresh.service.write_page("", POEM, files=[noise(seed)])
    fresh.service.write_page("", "", files=[accept(b"OggS" + bytes(size)) for size in (900_000, 1000)])
    html = fresh.service.book(budget=500_000).html
    assert len(html.encode()) <= 500_000
    assert [photo.width for photo in photos_in(html)] == [480] * 4
    assert (html.count("<audio"), html.count("could not hold")) == (1, 1)


def test_a_damaged_photo_does_not_hold_back_the_book(fresh):
    page = fresh.service.write_page("", POEM, files=[noise(1), noise(2)])
    (fresh.profile.store.files.folder / page.files[0].id).write_bytes(b"rot")
    html = fresh.service.book().html
    assert (len(photos_in(html)), html.count("A photo belongs here")) == (1, 1)
