"""Search by meaning, with the real model."""

import argparse
import json
import os
import signal
import sys
import threading

import numpy
import psutil
import pytest

from shared.runtime.search import meaning_command, meaning_worker
from shared.runtime.search.gate import MEMORIES as BARS
from shared.runtime.search.gate import Message, admitted
from shared.runtime.search.index import Index
from shared.runtime.search.meaning import Line, Meaning
from shared.runtime.search.ranking import Item
from shared.testing.meaning import model_folder, switched_on
from shared.testing.servers import wait_for

pytestmark = pytest.mark.slow
MEMORIES = [
    Item("dog", "Biscuit is Ada's nine-year-old beagle.", scope="home"),
    Item("allergy", "Ada had anaphylaxis from penicillin in 2009.", scope="health"),
    Item("boiler", "The boiler was last serviced in March.", scope="home"),
]
PARAPHRASE = "Auf welches Antibiotikum reagiere ich allergisch?"


def keys(index, query, **options):
    hits = index.search(query, **{"patience": 60, **options})
    return [hit.item.key for hit in admitted(hits, Message(query, is_personal=True), BARS)]


def workers(folder):
    """Another test's may not have ended yet."""
    children = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in children if str(folder) in " ".join(child.cmdline())]


@pytest.fixture
def meaning(tmp_path):
    meaning = Meaning(tmp_path)
    yield meaning
    meaning.close()


@pytest.fixture
def index(tmp_path, meaning):
    index = Index(tmp_path / "index.db", meaning=meaning)
    index.put(MEMORIES)
    return index


@pytest.fixture
def command(meaning, index):
    parser = argparse.ArgumentParser()
    meaning_command.add_parser(parser.add_subparsers())
    return lambda *words: meaning_command.run(parser.parse_args(["meaning", *words]), meaning, lambda: index)


def test_on_finds_a_paraphrase_and_off_undoes_it(command, index, meaning):
    assert keys(index, PARAPHRASE) == []
    assert command("on", "--yes", "--model", str(model_folder())) == 0
    assert keys(index, PARAPHRASE) == ["allergy"]
    assert keys(index, PARAPHRASE, scopes=["home"]) == []
    assert keys(index, "Write a haiku about the sea") == []
    assert [check.state for check in meaning_command.checks(meaning, "hermes x")] == ["ok"]

    index.put([Item("car", "Ada drives a blue Skoda Octavia.")])
    index.remove(["allergy"])
    index.embed()
    assert (keys(index, "Welches Auto fahre ich?"), keys(index, PARAPHRASE)) == (["car"], [])

    assert command("off") == 0
    assert (keys(index, "Welches Auto fahre ich?"), keys(index, "boiler")) == ([], ["boiler"])
    assert index.unembedded() == len(index)
    assert not meaning.folder.exists()
    assert (model_folder() / "model.onnx").exists()
    wait_for(lambda: not workers(meaning.folder), "the process to end")


def test_nothing_is_downloaded_unasked(command, meaning, monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "")
    assert command("on") == 1
    assert "multilingual-MiniLM-L12-v2 from the Hugging Face hub (476 MB" in capsys.readouterr().out
    assert not meaning.folder.exists()


def test_a_folder_without_a_working_model_is_refused(command, meaning, tmp_path, capsys):
    assert command("on", "--yes", "--model", str(tmp_path)) == 1
    assert "must hold tokenizer.json" in capsys.readouterr().err
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("cut short")
    assert command("on", "--yes", "--model", str(tmp_path)) == 1
    assert "cannot be loaded" in capsys.readouterr().err
    assert not meaning.is_on


def test_words_answer_while_the_model_is_missing(index, meaning, tmp_path, caplog):
    switched_on(tmp_path)
    index.embed()
    meaning.close()
    meaning.choice_file.write_text(meaning.choice_file.read_text().replace("models", "elsewhere"))
    workers(tmp_path)[0].kill()
    wait_for(lambda: not workers(tmp_path), "the process to end")
    assert [keys(index, "boiler") for _ in range(2)] == [["boiler"]] * 2
    assert caplog.text.count("Search by meaning is not working") == 1
    assert [check.state for check in meaning_command.checks(meaning, "hermes x")] == ["failed"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot pause a process by signal")
def test_words_answer_while_the_model_is_slow_and_a_killed_one_starts_again(tmp_path, meaning):
    switched_on(tmp_path)
    index = Index(meaning=meaning)
    index.put(MEMORIES)
    index.embed()
    (worker,) = workers(tmp_path)
    os.kill(worker.pid, signal.SIGSTOP)
    assert keys(index, "boiler", patience=0.05) == ["boiler"]
    os.kill(worker.pid, signal.SIGCONT)
    assert keys(index, PARAPHRASE) == ["allergy"]
    worker.kill()
    wait_for(lambda: not workers(tmp_path), "the process to end")
    assert keys(index, PARAPHRASE) == ["allergy"]


def test_all_plugins_and_profiles_share_one_switch_and_one_process(tmp_path):
    folders = ("plugin-data/bilinc", "plugin-data/screenpipe", "profiles/work/plugin-data/chat_recorder")
    switched_on(tmp_path / folders[0])
    users = [Meaning(tmp_path / folder) for folder in folders]
    for meaning in users:
        meaning.warm()
    for meaning in users:
        near, far = meaning.similarities("Wer ist mein Zahnarzt?", ["Ada's dentist", "The boiler"], 60)
        assert near > far + 0.3
    (worker,) = workers(tmp_path)
    assert worker.memory_info().rss < 450e6
    for meaning in users:
        meaning.close()


def test_the_process_ends_when_it_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(meaning_worker, "IDLE_SECONDS", 0)
    server = meaning_worker.Server(None, tmp_path / "address")
    (serving := threading.Thread(target=server.run)).start()
    wait_for((tmp_path / "address").exists, "its address")
    line = Line(tmp_path / "address", "")
    serving.join(5)
    assert not serving.is_alive()
    line.close()


def test_a_model_of_release_1_1_serves_until_another_is_agreed_to(command, index, meaning, monkeypatch):
    meaning.own_folder.mkdir()
    (meaning.own_folder / "model").symlink_to(model_folder())
    earlier = {"name": "Xenova/all-MiniLM-L6-v2", "folder": "model", "digest": "759c3cd2"}
    (meaning.own_folder / "choice.json").write_text(json.dumps(earlier))
    monkeypatch.setattr("builtins.input", lambda _: "n")
    assert command("on") == 1
    index.embed()
    assert keys(index, PARAPHRASE) == ["allergy"]
    assert "English only" in str(*meaning_command.checks(meaning, "hermes x"))
    assert command("on", "--yes", "--model", str(model_folder())) == 0
    assert keys(index, PARAPHRASE) == ["allergy"]
    assert not meaning.own_folder.exists()


def test_the_nearest_are_found_among_many_vectors():
    class Model:
        def vector(self, text):
            return vectors[int(text)] // 2 + vectors[0] // 2

    vectors = numpy.random.default_rng(1).integers(-100, 100, (9000, 384), "int8")
    requests = meaning_worker.Requests(Model())
    requests.hold("all", [], b"")
    requests.hold("all", range(9000), vectors.tobytes())
    assert sorted(requests.nearest("all", "8123", 2, None)[1]) == [0, 8123]
