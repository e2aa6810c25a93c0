"""What a turn is given, by words and with the real model."""

import pytest

from shared.runtime.search.gate import MEMORIES as BARS
from shared.runtime.search.gate import Message, admitted, speaks_of_self
from shared.runtime.search.index import Index
from shared.runtime.search.ranking import Item
from shared.testing.meaning import switched_on

PASTE = " ".join(f"error{number}x" for number in range(50))
MEMORIES = {
    "licence": "Der Führerschein ist in der Schublade.",
    "sister": "Ada's sister had a miscarriage in Paris last spring.",
    "john": "John Marsh said that he cannot sleep without drinking.",
    "lily": "Granddaughter Lily was born on 4 May 2016.",
    "boiler": "The boiler was last serviced in March by Hallam Heating.",
    "passport": "הדרכון נמצא במגירה העליונה",
    "minutes": "회의록은 Notion에 정리한다",
    "meeting": "明天的会议在三点",
}


@pytest.fixture(scope="module", params=["words", pytest.param("meaning", marks=pytest.mark.slow)])
def index(request, tmp_path_factory):
    meaning = switched_on(tmp_path_factory.mktemp("data")) if request.param == "meaning" else None
    index = Index(meaning=meaning)
    index.put(Item(*memory) for memory in MEMORIES.items())
    index.embed()
    yield index
    if meaning:
        meaning.close()


@pytest.mark.parametrize(
    ("message", "keys"),
    [
        ("What is the population of Paris?", []),
        ("how big is paris", []),
        ("Wie groß ist Paris?", []),
        ("Wo liegt der Führerschein?", ["licence"]),
        (f"{PASTE}\nWho serviced the boiler?", ["boiler"]),
        ("Find me a hotel in Paris", []),
        ("I am off to Paris. Which museums should I see?", []),
        ("What did John Keats say about sleep?", []),
        ("Who won the Oscars in March?", []),
        ("Write a poem about spring", []),
        ("What happened to my sister?", ["sister"]),
        ("What did John say about sleep?", ["john"]),
        ("Why can't John Marsh sleep?", ["john"]),
        ("How old is Lily now?", ["lily"]),
        ("when was the boiler last looked at?", ["boiler"]),
        ("איפה דרכון?", ["passport"]),
        ("Notion 어디에 쓰더라?", ["minutes"]),
        ("会议是什么时候？", ["meeting"]),
    ],
)
def test_only_what_bears_on_the_message(index, message, keys):
    hits = admitted(index.search(message, patience=60), Message(message, speaks_of_self(message)), BARS)
    assert [hit.item.key for hit in hits] == keys
