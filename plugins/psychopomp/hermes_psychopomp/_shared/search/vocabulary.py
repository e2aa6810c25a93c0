# Generated from shared/runtime/search/vocabulary.py by `nox -s vendor`. Do not edit.
"""The words that an index holds: how many items have each, and which of them a keyword may stand for."""

import functools
import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from ..text.folding import fold, words
from ..text.languages import languages_of
from . import spelling
from .spelling import LONGEST_WORD, PART, RESPELLED, SAME_WORD, SYNONYM, Forms
from .terms import Keyword, is_unspaced, lower_words, names, synonyms, terms_of

TABLES = """
    CREATE TABLE vocabulary(term TEXT PRIMARY KEY, holders) WITHOUT ROWID;
    CREATE TABLE forms(sought TEXT, word TEXT, term TEXT, worth, holders, PRIMARY KEY (sought, word, term))
        WITHOUT ROWID;
"""
"""``forms`` leads to a term from a word of a text that may not be English, its tails, or a name's sound."""
_SOUND, _SPEAKER, _STEM = "~", "@", "="
_PREFIXING = {"indonesian", "irish"}
"""Their words change at the front, so their forms cannot be found by a common beginning."""
_MOST_LOOKED_AT, _MOST_VARIANTS = 400, 12
_LAST = "\U0010ffff"
_LONGEST_ENDING = 3

Form = tuple[str, str, str, float]


def count(db: sqlite3.Connection, items: Iterable[tuple[str, str, str, str]], step: int) -> None:
    """Note that items, each given as text, label and the terms of both, came (1) or went (-1)."""
    held: Counter[str] = Counter()
    foreign: Counter[str] = Counter()
    others: Counter[Form] = Counter()
    for text, label, found, label_terms in items:
        held.update({*found.split(), *label_terms.split()})
        if (languages := languages_of(words(text))) != ["english"]:
            foreign.update(written := set(lower_words(text)))
            for language in _PREFIXING.intersection(languages):
                others.update(_stem_form(word, language) for word in filter(_is_word, written))
        others.update(_name_form(name) for name in names(text))
        others.update(_label_forms(label))
    for word, holders in foreign.items():
        for form in _forms_of(word):
            others[form] += holders
    more = "ON CONFLICT DO UPDATE SET holders = holders + excluded.holders"
    db.executemany(f"INSERT INTO vocabulary VALUES (?, ?) {more}", ((t, n * step) for t, n in held.items()))
    db.executemany(
        f"INSERT INTO forms VALUES (?,?,?,?,?) {more}", ((*f, n * step) for f, n in others.items())
    )
    if step < 0:
        db.executemany("DELETE FROM vocabulary WHERE term = ? AND holders <= 0", zip(held))
        unused = "DELETE FROM forms WHERE (sought, word, term) = (?, ?, ?) AND holders <= 0"
        db.executemany(unused, (form[:3] for form in others))


def holders(db: sqlite3.Connection, terms: Iterable[str]) -> dict[str, int]:
    """Of those terms that any item has."""
    among = "SELECT term, holders FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))"
    return dict(db.execute(among, (json.dumps(list(terms)),)))


def variants(
    db: sqlite3.Connection, keyword: Keyword, languages: Collection[str], *, is_held: bool
) -> dict[str, float]:
    """The other terms that may be this keyword, each with its worth."""
    alike = holders(db, (terms_of(word)[0] for word in synonyms(keyword.term)))
    found = [(term, SYNONYM) for term in alike if not keyword.is_name]
    if _is_word(keyword.word) and not (is_held and languages == ["english"] and keyword.word.isascii()):
        found += _spellings(db, keyword, languages, is_held)
    best = dict(sorted(found, key=lambda pair: pair[1]))
    best.pop(keyword.term, None)
    return dict(sorted(best.items(), key=lambda pair: -pair[1])[:_MOST_VARIANTS])


def within(db: sqlite3.Connection, keyword: Keyword, languages: Collection[str]) -> set[str]:
    """Every term that is this keyword or a compound with it, however many there are."""
    if not _is_word(keyword.word):
        return set()
    return {term for term, _ in _inflected(db, keyword.word, languages, most=-1)}


def _spellings(
    db: sqlite3.Connection, keyword: Keyword, languages: Collection[str], is_held: bool
) -> list[tuple[str, float]]:
    word = keyword.word
    found = list(_inflected(db, word, [] if languages == ["english"] else languages))
    for language in _PREFIXING.intersection(languages or _PREFIXING):
        same = db.execute("SELECT term FROM forms WHERE sought = ?", _stem_form(word, language)[:1])
        found += [(term, SAME_WORD) for (term,) in same]
    if not (is_held or found):
        found = list(_respelled(db, keyword))
    for tail, worth in spelling.tails(word):
        if worth == SAME_WORD or not (is_held or found or "english" in languages):
            found += [(term, min(worth, its)) for term, its in _inflected(db, tail, languages, SAME_WORD)]
    return found


def _inflected(
    db: sqlite3.Connection,
    word: str,
    languages: Collection[str],
    least: float = 0.0,
    most: int = _MOST_LOOKED_AT,
) -> Iterator[tuple[str, float]]:
    # Stemming a word in every language is dear, and mostly there is nothing to compare it with.
    if not _beginning_with(db, fold(word)[:2], 1):
        return
    forms = Forms(word, languages)
    for other, term, worth in _beginning_with(db, forms.prefix, most):
        is_possible = worth > PART or forms.may_be_part
        if is_possible and (worth := min(worth, forms.worth(other))) and worth >= least:
            yield term, worth


def _respelled(db: sqlite3.Connection, keyword: Keyword) -> Iterator[tuple[str, float]]:
    bare, exactly = fold(keyword.word), "SELECT word, term FROM forms WHERE sought = ?"
    for name, term in db.execute(exactly, (_SOUND + spelling.sound(bare),)):
        if spelling.is_same_name(bare, name):
            yield term, RESPELLED if keyword.is_name else PART
    for name, term, _ in _beginning_with(db, _SPEAKER + bare[:3], _MOST_LOOKED_AT):
        short, long = sorted((bare, name), key=len)
        if keyword.is_name and len(short) >= 3 and long.startswith(short):  # Emi and Emily
            yield term, RESPELLED
    yield from ((term, PART) for term in holders(db, spelling.slips(keyword.term)))
    if len(bare) >= 2 * _LONGEST_ENDING:  # A foreign word within an English sentence.
        longer = (
            "SELECT term FROM vocabulary WHERE term > ?1 AND term < ?1 || ?2 AND length(term) <= ?3 LIMIT 5"
        )
        yield from (
            (term, PART) for (term,) in db.execute(longer, (bare, _LAST, len(bare) + _LONGEST_ENDING))
        )


def _beginning_with(db: sqlite3.Connection, prefix: str, limit: int) -> list[tuple[str, str, float]]:
    rows = "SELECT word, term, worth FROM forms WHERE sought >= ? AND sought < ? LIMIT ?"
    return db.execute(rows, (prefix, prefix + _LAST, limit)).fetchall()


def _is_word(word: str) -> bool:
    bare = fold(word)
    return 2 < len(bare) <= LONGEST_WORD and not (is_unspaced(bare) or any(map(str.isdigit, bare)))


def _forms_of(word: str) -> Iterator[Form]:
    if _is_word(word):
        term = terms_of(fold(word))[0]
        yield from ((fold(tail), tail, term, worth) for tail, worth in [(word, 1.0), *spelling.tails(word)])


def _stem_form(word: str, language: str) -> Form:
    return f"{_STEM}{language} {spelling.stem(word, language)}", word, terms_of(fold(word))[0], 1.0


@functools.lru_cache(maxsize=1 << 12)
def _name_form(name: str) -> Form:
    return _SOUND + spelling.sound(name), name, terms_of(name)[0], 1.0


@functools.lru_cache(maxsize=1 << 8)
def _label_forms(label: str) -> list[Form]:
    named = set(filter(_is_word, words(label)))
    return [*map(_name_form, named), *((_SPEAKER + name, name, terms_of(name)[0], 1.0) for name in named)]
