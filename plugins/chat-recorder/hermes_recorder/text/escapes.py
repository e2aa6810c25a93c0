"""Which characters of a paragraph would act as markup, in CommonMark, on GitHub or in Obsidian.

Only those are escaped, so that a search of the files still finds what was typed.
"""

import re
from collections.abc import Iterator

_ALWAYS = re.compile(
    r"""\\(?=[!-/:-@\[-`{-~]|\s|$)                  # a backslash that would escape something
      | <(?=[A-Za-z/!?%]|[^\s<>@]{1,64}@)           # HTML, comments, Templater, addresses
      | &(?=\#?\w+;)
      | \[(?=[\[^!]|confidential\]) | (?<=[\[^])\[  # wiki links, footnotes, callouts
      | (?<=\])\( | !(?=\[)                         # links and embeds
      | (?<=%)% | (?<=:):(?=\s|$)                   # Obsidian's comments, Dataview's fields
      | (?<=\$)\$ | \$(?=\$)
      | (?<![\w/&])\#(?=\d*[^\W\d]|[-/]|[^\x00-\x7f])  # tags
      | \^(?=[\w-]++\s*?$)                          # block ids
      | \((?=processing\ media|not\ copied|download\ or\ io|no\ local\ media)  # the recorder's remarks
    """,
    re.VERBOSE | re.MULTILINE,
)
# Half of a run of delimiters could still close something, so all of it is escaped.
_LINE_START = re.compile(
    r"""^(?:\d{1,9}(?=[.)]))?
        ( (?<=\d)[.)](?=\s|$) | [>\[] | [-+*](?=\s|$) | \#(?=\#*(?:\s|$)) | `{3,} | ~{3,}
        | (?:\*++|_++|[-=|:])(?=(?:[-*_=|:]|[^\S\n])*+$) )""",
    re.VERBOSE | re.MULTILINE,
)
_DELIMITERS = re.compile(r"\*+|_+|~+|={2,}|`+|\$")
_ENTITIES = {"<": "&lt;", "&": "&amp;"}


def escaped(character: str) -> str:
    return _ENTITIES.get(character) or f"\\{character}"


def active_in(paragraph: str) -> set[int]:
    """The positions of the characters that would not show as themselves."""
    return {
        *(match.start() for match in _ALWAYS.finditer(paragraph)),
        *(position for match in _LINE_START.finditer(paragraph) for position in range(*match.span(1))),
        *_paired(paragraph),
    }


def _paired(paragraph: str) -> Iterator[int]:
    """All delimiters of a kind, if one that could open is followed by one that could close."""
    runs: dict[str, list[range]] = {}
    opened, paired = set(), set()
    for run in _DELIMITERS.finditer(paragraph):
        mark = run[0][0]
        before, after = (
            paragraph[run.start() - 1 : run.start()] or " ",
            paragraph[run.end() : run.end() + 1] or " ",
        )
        if mark == "_" and before.isalnum() and after.isalnum():
            continue
        opens, closes = mark == "`" or not after.isspace(), mark == "`" or not before.isspace()
        if mark in opened and closes and not (mark == "$" and after.isdigit()):
            paired.add(mark)
        if opens:
            opened.add(mark)
        if opens or closes:
            runs.setdefault(mark, []).append(range(*run.span()))
    return (position for mark in paired for run in runs[mark] for position in run)
