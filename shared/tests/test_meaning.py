"""Search by meaning, with the real model."""

import argparse
import os
import signal
import sys

import psutil
import pytest

from shared.runtime.search import meaning_command
from shared.runtime.search.index import Index, Item
from shared.runtime.search.meaning import Meaning
from shared.testing.meaning import model_folder, switched_on

pytestmark = pytest.mark.slow
MEMORIES = [
    Item("dog", "Biscuit is Ada's nine-year-old beagle.", scope="home"),
    Item("allergy", "Ada had anaphylaxis from penicillin in 2009.", scope="health"),
    Item("boiler", "The boiler was last serviced in March.", scope="home"),
]
PARAPHRASE = "The GP gave me amoxicillin, is that ok?"


def keys(index, query, **options):
    return [hit.item.key for hit in index.search(query, **{"patience": 60, **options}) if hit.strength > 0.25]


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

    index.put([Item("car", "Ada owns a blue Skoda Octavia.")])
    index.remove(["allergy"])
    index.embed()
    assert (keys(index, "What car do I have?"), keys(index, PARAPHRASE)) == (["car"], [])

    assert command("off") == 0
    assert (keys(index, "What car do I have?"), keys(index, "boiler")) == ([], ["boiler"])
    assert index.unembedded() == len(index)
    assert not meaning.folder.exists()
    assert (model_folder() / "tokenizer.json").exists()


def test_nothing_is_downloaded_unasked(command, meaning, monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "")
    assert command("on") == 1
    assert "download Xenova/all-MiniLM-L6-v2 from the Hugging Face hub (91 MB)" in capsys.readouterr().out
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
    assert [keys(index, "boiler") for _ in range(2)] == [["boiler"]] * 2
    assert caplog.text.count("Search by meaning is not working") == 1
    assert [check.state for check in meaning_command.checks(meaning, "hermes x")] == ["failed"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot pause a process by signal")
def test_words_answer_while_the_model_is_slow_and_a_killed_one_starts_again(tmp_path, meaning):
    switched_on(tmp_path)
    index = Index(meaning=meaning)
    index.put(MEMORIES)
    index.embed()
    (worker,) = (child for child in psutil.Process().children() if "serve" in child.cmdline())
    os.kill(worker.pid, signal.SIGSTOP)
    assert keys(index, "boiler", patience=0.05) == ["boiler"]
    os.kill(worker.pid, signal.SIGCONT)
    assert keys(index, PARAPHRASE) == ["allergy"]
    worker.kill()
    worker.wait()
    assert keys(index, PARAPHRASE) == ["allergy"]
