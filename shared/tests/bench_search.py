"""The search engine's speed, size and memory, beside plain BM25 on the same texts.

The texts and questions are LoCoMo's, from ``LOCOMO_DIR``, and the texts are repeated to reach each size.
It exits with 1 on a missed target.
"""

import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from shared.runtime.search.index import Index
from shared.runtime.search.meaning import Meaning
from shared.runtime.search.ranking import Item
from shared.testing.locomo import PlainBM25, conversations
from shared.testing.meaning import switched_on

SIZES = (1000, 10_000, 100_000)
TARGETS = {"by words": 0.75, "with meaning": 1.5}
"""The most that a query may take at the larger size, as a multiple of plain BM25's time."""
QUESTIONS = 60


class Remembering(Meaning):
    """It gives a repeated text the vector that the model gave it the first time."""

    def __init__(self, data_dir, vectors):
        super().__init__(data_dir)
        self._vectors = vectors

    def embed(self, texts):
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        self._vectors.update(zip(new, super().embed(new), strict=True))
        return [self._vectors[text] for text in texts]


def cpu_seconds(work, *arguments):
    """Of this process, and of the model's if that is running."""
    children = psutil.Process().children()

    def used():
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)

    before = used()
    work(*arguments)
    return used() - before


def measure(folder, turns, questions, size, vectors):
    items = [
        Item(str(n), turn.text, turn.speaker, f"{n // len(turns)} {turn.session} {turn.at}", at=n)
        for n, turn in enumerate(islice(cycle(turns), size))
    ]
    switched_on(folder)
    file, meaning = folder / "index.db", Remembering(folder, vectors)
    by_words, with_meaning = Index(file), Index(file, meaning=meaning)
    figures = {"build by words, s": cpu_seconds(by_words.put, items)}
    figures["index by words, MB"] = file.stat().st_size / 1e6
    meaning.embed([f"Loading the model for {size} items"])
    known = len(vectors)
    seconds = cpu_seconds(meaning.embed, [turn.text for turn in turns])
    if len(vectors) > known:
        figures["texts embedded a second"] = (len(vectors) - known) / seconds
    with_meaning.embed()
    figures["index with meaning, MB"] = file.stat().st_size / 1e6
    searches = {
        "plain BM25": PlainBM25([item.text for item in items]).search,
        "by words": by_words.search,
        "with meaning": lambda question: with_meaning.search(question, patience=60),
    }
    assert searches["with meaning"](questions[0])[0].similarity is not None
    for name, search in searches.items():
        figures[f"query {name}, ms"] = cpu_seconds(list, map(search, questions)) / len(questions) * 1000
    for name in TARGETS:
        figures[f"{name} ÷ plain BM25"] = figures[f"query {name}, ms"] / figures["query plain BM25, ms"]
    figures["model's process, MB"] = sum(each.memory_info().rss for each in psutil.Process().children()) / 1e6
    meaning.close()
    for child in psutil.Process().children():
        child.kill()
        psutil.wait_procs([child])
    return figures


def main():
    if not (talks := conversations()):
        return "Set LOCOMO_DIR to the folder with LoCoMo's conversations."
    turns = [turn for talk in talks for turn in talk.turns]
    asked = [question.text for talk in talks for question in talk.questions]
    questions, vectors, columns = asked[:: max(len(asked) // QUESTIONS, 1)], {}, []
    for size in SIZES:
        with TemporaryDirectory() as folder:
            columns.append(measure(Path(folder), turns, questions, size, vectors))
    print(f"{'CPU time; items':28}", *(f"{size:9,}" for size in SIZES))
    for label in columns[0]:
        print(f"{label:28}", *(f"{column[label]:9.2f}" for column in columns if label in column))
    return int(any(columns[-1][f"{name} ÷ plain BM25"] > most for name, most in TARGETS.items()))


if __name__ == "__main__":
    sys.exit(main())
