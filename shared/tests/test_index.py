"""Search by words."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from shared.runtime.search import index_query
from shared.runtime.search.excerpts import excerpt
from shared.runtime.search.gate import coverage
from shared.runtime.search.index import Index
from shared.runtime.search.index_query import Filters
from shared.runtime.search.ranking import Item
from shared.runtime.search.terms import keywords

LETTERS = str.maketrans("0123456789", "ghijklmnop")


def index_of(*texts, path=None, **fields):
    index = Index(path)
    index.put(Item(str(number), text, **fields) for number, text in enumerate(texts))
    return index


def texts(hits):
    return [hit.item.text for hit in hits]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("run", "She was running"),
        ("shopping", "the shop"),
        ("plan", "as planned"),
        ("any allergies?", "Allergic to kiwi"),
        ("When did he lose it?", "Lost yesterday"),
        ("CAFE zurich", "Café in Zürich"),
        ("Łódź straße", "lodz STRASSE"),
        ("терапевта", "Терапевт Ады"),
        ("новый", "нового"),
        ("ΟΔΌΣ", "οδος"),
        ("किताब", "मेरी किताबें"),
        ("会议", "明天的会议在三点"),
        ("猫", "我的猫叫小白"),
        ('"会議は"', "明日の会議は三時です"),
        ("ประชุม", "พรุ่งนี้มีประชุมตอนบ่าย"),
        ("학교", "학교에서 만나요"),
        ("ｗｉｆｉ", "wifi密码"),
        *(
            ("Rechnung", "Die Rechnungen sind da"),
            ("Kinder", "mit den Kindern"),
            ("Rechnung", "I paid the Rechnungen"),
        ),
        *(("Kessel", "Heizkessel"), ("Heizkessel", "Der Kessel tropft"), ("Rechnung", "Stromrechnungen")),
        *(("Zahnarzt", "Zahnarzttermin"), ("Haus", "in den Häusern"), ("nyckel", "var är bilnyckeln")),
        *(("איפה דרכון?", "הדרכון נמצא במגירה העליונה"), ("המגירות", "במגירה"), ("جواز", "بالجواز")),
        *(("الكتاب", "كتابي"), ("احمد", "أحمد"), ("집은", "집에 있어요"), ("hôpital", "à l'hôpital")),
        *(("cheval", "les chevaux"), ("reunión", "las reuniones"), ("informação", "as informações")),
        *(
            ("chiave", "le chiavi"),
            ("sleutel", "de sleutels"),
            ("klucz", "z kluczami"),
            ("smlouva", "smlouvy"),
        ),
        *(
            ("anahtar", "anahtarlarım"),
            ("talo", "talossa"),
            ("kulcs", "a kulcsokat"),
            ("factura", "facturile"),
        ),
        *(
            ("membayar", "sudah dibayar"),
            ("bád", "ar an mbád"),
            ("nøkkel", "nøkkelen"),
            ("raktas", "raktus"),
            ("etxea", "etxean"),
        ),
        *(
            ("to Mohammed", "It was Muhammad"),
            ("to Catherine", "with Kathrine"),
            ("Lindquist", "Dr Lindqvist"),
        ),
        ("acommodation", "the accommodation"),
    ],
)
def test_another_form_of_a_word_is_found(query, text):
    (hit,) = index_of(text, "something unrelated").search(query)
    assert hit.item.text == text
    assert coverage(hit.matched, hit.rarities) >= 0.65


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("interest", "internet"),
        ("win", "I won't"),
        ("car", "carpet"),
        ("ring", "catering"),
        ("to Joan", "to John"),
    ],
)
def test_a_word_that_only_looks_alike_is_not(query, text):
    assert index_of(text).search(query) == []


@pytest.mark.parametrize(
    "query", ['"', "a AND (", "NEAR(x y)", "terms:*", "'; DROP TABLE items", "\0\ud83d x"]
)
def test_a_query_is_only_ever_text(query):
    index = index_of("half an emoji \ud83d", "a\0b")
    index.search(query)
    assert texts(index.search("emoji")) == ["half an emoji ?"]


def test_a_quoted_phrase_is_required():
    index = index_of("the door is red", "a red door", "to be or not to be")
    assert texts(index.search('paint the "red door"')) == ["a red door"]
    assert texts(index.search("“not to be”")) == ["to be or not to be"]


def test_an_answer_borrows_from_the_question_before_it_but_not_from_another_group():
    index = Index()
    index.replace("monday", [Item("1", "Which hotel did you book?"), Item("2", "The Adelphi")])
    index.replace("tuesday", [Item("3", "Lovely weather")])
    assert texts(index.search("hotel")) == ["Which hotel did you book?", "The Adelphi"]
    assert [item.key for item in index.around("2", 5, 5)] == ["1", "2"]


def test_naming_the_speaker_prefers_what_they_said():
    index = Index()
    index.put([Item("1", "I adopted a dog", "Jon"), Item("2", "I adopted a dog", "Gina")])
    assert [index.search(f"{name}'s dog")[0].item.label for name in ("Jon", "Gina")] == ["Jon", "Gina"]


def test_filters_hold_for_neighbours_and_for_another_ranking():
    index = Index()
    index.put(Item(str(n), "rent", "", "day", f"chat{n % 2}", f"person{n % 3}", n) for n in range(300))
    found = index.search("rent", 50, scopes=["chat0"], people=["person0"], since=6, until=18, ranked=["1"])
    assert {hit.item.key for hit in found} == {"6", "12"}
    assert index.search("rent", scopes=[]) == []
    assert [hit.item.key for hit in index.search("", 2, scopes=["chat0"])] == ["298", "296"]


def test_another_ranking_counts_without_a_shared_word():
    index = index_of("Anaphylaxis from penicillin", "Likes tea")
    assert texts(index.search("amoxicillin", ranked=["0"])) == ["Anaphylaxis from penicillin"]


def test_a_message_without_a_subject_has_no_keywords():
    assert keywords("How are you?") == keywords("Wer war das?") == []
    assert keywords("son war") == ["son", "war"]


def test_a_speaker_is_found_under_a_longer_name_and_a_command_ranks_last():
    index = Index()
    index.put([Item("1", "I ski", "Emi"), Item("2", "I ski", "Jo"), Item("3", "/ski", "Emi", weight=0.1)])
    assert [hit.item.key for hit in index.search("Does Emily ski?")] == ["1", "2", "3"]


def test_an_old_item_is_found_where_common_words_meet(monkeypatch):
    monkeypatch.setattr(index_query, "_MOST_RANKED", 50)
    index = index_of("Ada garden", "Ada quince", "rain", *["Ada rain", "Ben garden", "Ben quince"] * 100)
    assert [index.search(query)[0].item.key for query in ("Ada's garden", "quince of Ada")] == ["0", "1"]
    assert len(index.search("rain")) == 10


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("Where is the stopcock?", "The stopcock is under the sink."),
        ("Kessel", "Der Heizkessel tropft."),
        ("水阀", "水阀在楼下。"),
    ],
)
def test_a_long_text_is_cut_around_the_match(query, sentence):
    filler = "Some other words stand here. " * 40
    cut = excerpt(f"{filler}{sentence} {filler}", query, 200)
    assert sentence in cut
    assert (cut[:5], cut[-1], len(cut)) == ("…Some", "…", 202)


def test_an_index_agrees_with_a_dictionary_and_scrubbing_leaves_no_byte(tmp_path):
    chance, index, groups, gone = random.Random(1), Index(tmp_path / "index.db"), {}, set()
    for step in range(60):
        group = f"note{chance.randrange(6)}"
        old = groups.pop(group, [])
        if chance.random() < 0.2:
            index.remove_groups([group])
        else:
            new = [f"{chance.getrandbits(64):016x}7" for _ in range(chance.randrange(40))]
            groups[group] = [word for word in old if chance.random() < 0.9] + new
            index.replace(
                group,
                [Item(word, f"said {word} {word.translate(LETTERS)}") for word in groups[group]],
                str(step),
            )
        gone |= set(old) - set(groups.get(group, ()))
        if step % 10 == 9:
            index.scrub()
            stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
            assert not [word for word in gone if word[4:].encode() in stored]
            assert not [word for word in gone if word.translate(LETTERS)[4:].encode() in stored]
    assert index.stamps().keys() == groups.keys()
    assert len(index) == sum(map(len, groups.values()))
    for kept in filter(None, groups.values()):
        assert [item.key for item in index.around(kept[0], 0, 1000)] == kept
        assert index.search(kept[-1])[0].item.key == kept[-1]


@pytest.mark.parametrize("damage", ["garbage", "half", "version"])
def test_a_damaged_or_outdated_index_is_rebuilt(tmp_path, damage):
    path = tmp_path / "index.db"
    index_of(*(f"stale {n}" for n in range(2000)), path=path)
    whole = path.read_bytes()
    path.write_bytes({"garbage": b"x" * 5000, "half": whole[: len(whole) // 2], "version": whole}[damage])
    index = Index(path, "2" if damage == "version" else "")
    assert index.search("stale") == []
    index.put([Item("1", "fresh")])
    assert texts(index.search("fresh stale")) == ["fresh"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_its_files_are_private(tmp_path):
    index = Index(tmp_path / "index.db")
    with index.batch():
        index.put([Item("1", "secret")])
        assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}


@pytest.mark.parametrize("on_disk", [True, False])
def test_threads_share_it(tmp_path, on_disk):
    index = Index(tmp_path / "index.db" if on_disk else None)

    def add_and_find(number):
        index.put([Item(str(number), f"word{number}")])
        return texts(index.search(f"word{number}"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_find, range(20))) == [[f"word{number}"] for number in range(20)]


def test_depth_bounds_the_candidates_but_not_another_ranking():
    index = Index()
    index.put([*(Item(f"rain{number}", "Rain again") for number in range(20)), Item("sun", "Sun")])
    keys = [hit.item.key for hit in index.search("rain", 50, ranked=["sun"], depth=3)]
    assert (len(keys), keys[-1]) == (4, "sun")


def test_items_are_listed_by_time_with_their_number():
    index = Index()
    index.put(Item(str(n), f"boiler {'leak' * (n % 2)}", who="ada", at=10 - n) for n in range(6))
    page, total = index.in_order("the leaking boilers", Filters(), 2, 1)
    assert ([item.key for item in page], total) == (["3", "1"], 3)
    assert index.in_order("", Filters(since=9), newest_first=True)[0][0].key == "0"
    assert index.tallies() == [("", "ada", 6, 5, 10)]
