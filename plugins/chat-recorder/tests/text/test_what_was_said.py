"""Telegram's kinds of message through a real gateway, as the reader of the rendered note sees them."""

import time

import pytest
from rendered import Page
from support import entries, entry, install, png, vault_of

from shared.testing.servers import wait_for
from shared.testing.telegram import FAMILY, HOUSEMATE, OWNER

pytestmark = pytest.mark.slow

CODE = "class Box:\n    def __init__(self):\n        self.n = a[0] * b * c"
INES = {"id": 555, "is_bot": False, "first_name": "Ines"}
CHANNEL = {"id": -100555, "type": "channel", "title": "Town News"}


@pytest.fixture(scope="module")
def stage(module_stage):
    home = module_stage.home
    install(home)
    home.use_telegram(module_stage.telegram, OWNER, HOUSEMATE)
    home.set("platforms.telegram.extra.require_mention", True)
    module_stage.open(home.gateway())
    return module_stage


@pytest.fixture
def shown(home):
    def rendered(message):
        found = entry(vault_of(home), id=message["message_id"])
        return Page(found.note.read_text(encoding="utf-8").split(f"<!-- event:{found.id} -->")[1])

    return rendered


@pytest.fixture
def say(telegram):
    return lambda text="", **fields: telegram.say(text, HOUSEMATE, FAMILY, **fields)


def over(kind, offset, length, **more):
    return {"type": kind, "offset": offset, "length": length, **more}


@pytest.mark.parametrize(
    ("origin", "author"),
    [
        ({"type": "user", "sender_user": INES}, "Ines"),
        ({"type": "hidden_user", "sender_user_name": "Leo K."}, "Leo K."),
        ({"type": "channel", "chat": CHANNEL, "message_id": 1}, "Town News"),
    ],
)
def test_a_forward_names_its_author(say, shown, origin, author):
    page = shown(say("I will pay for the roof.", forward_origin={"date": 1, **origin}))
    assert f"Forwarded from {author}\nI will pay for the roof." in page.text


def test_a_rich_message_and_an_unknown_kind_keep_their_words(say, shown):
    item = {"label": "1.", "blocks": [{"type": "paragraph", "text": "tent pegs"}]}
    blocks = [{"type": "paragraph", "text": "Packing list"}, {"type": "list", "items": [item]}]
    page = shown(say(rich_message={"blocks": blocks}))
    assert "Packing list" in page.text
    assert page.texts("li") == ["tent pegs"]
    assert "Oma waves" in shown(say(hologram={"title": "Oma waves"})).text


def test_formatting_keeps_its_meaning_and_plain_text_has_none(say, shown):
    assert shown(say(CODE, entities=[over("pre", 0, len(CODE))])).texts("pre") == [f"{CODE}\n"]
    link = over("text_link", 20, 3, url="https://example.org/map")
    page = shown(
        say("🎂 6pm 7pm, secret, map", entities=[over("strikethrough", 3, 3), over("spoiler", 12, 6), link])
    )
    assert (page.texts("s"), page.texts("span")[-1], page.texts("a")[-1]) == (["6pm"], "secret", "map")
    assert page.links == [link["url"]]
    for text in ("a*b*c costs $420", "1. ---", "https://example.org/?a[]=$1"):
        assert text in shown(say(text)).text


def test_a_live_location_is_one_entry(say, shown, telegram, home):
    start = say(location={"latitude": 52.5, "longitude": 13.0, "live_period": 900})
    for step in range(1, 21):
        place = {**start["location"], "longitude": 13.0 + step}
        telegram.deliver(edited_message={**start, "edit_date": start["date"] + step, "location": place})
    wait_for(lambda: "longitude: 33.0" in shown(start).text, "the last position")
    assert "longitude: 13.0" in shown(start).text
    assert [each.kind for each in entries(vault_of(home))].count("location") == 1


@pytest.mark.parametrize("name", ["Garden", "Holidays"])
def test_a_topic_has_its_name(say, shown, telegram, name):
    created = telegram.message("", OWNER, FAMILY, forum_topic_created={"name": name, "icon_color": 1})
    topic = {"is_topic_message": True, "message_thread_id": created["message_id"]}
    page = shown(say("Who is in?", reply_to_message=created, **topic))
    assert f"In {name}" in page.text
    assert "thread" not in page.text


def test_a_reply_links_to_an_earlier_day_and_shows_its_quote(say, shown, home):
    first = say("The plumber wants 420, and comes on Friday", date=int(time.time()) - 9 * 86400)
    page = shown(say("That much?", reply_to_message=first, quote={"text": "wants 420", "position": 12}))
    assert [text.strip() for text in page.texts("blockquote")] == ["wants 420"]
    note = entry(vault_of(home), id=first["message_id"]).note
    [(name, anchor)] = (link.replace("%5E", "^").split("#") for link in page.links)
    assert name == note.name
    assert anchor in Page(note.read_text(encoding="utf-8")).ids


def test_a_description_is_a_machine_s(say, shown, telegram, model):
    model.describe = lambda _: "A slate roof."
    page = shown(say(photo=[telegram.file(png(9), "photo.png", width=1, height=1)], caption="Our roof"))
    assert page.text.index("Our roof") < page.text.index("Described by a machine:\nA slate roof.")


def test_the_agent_s_markdown_is_rendered_below_the_note_s_outline(telegram, model, home):
    model.when("a plan", "## Plan\n\n- [ ] read [this](https://example.org/x)\n\n```\nxs[::-1]\n```")
    telegram.ask("Make a plan", expect="Plan")
    page = Page(entry(vault_of(home), "Plan", kind="reply").body)
    assert (page.texts("h4"), page.links, page.texts("pre")) == (
        ["Plan"],
        ["https://example.org/x"],
        ["xs[::-1]\n"],
    )
