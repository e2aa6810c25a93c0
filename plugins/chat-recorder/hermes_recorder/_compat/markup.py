"""``body`` and ``prose`` escape Markdown in place. Nothing live does: notes come from rich text."""

import re

from .text import model
from .vault.markup import PLACEHOLDER as PLACEHOLDER
from .vault.markup import name as name
from .vault.markup import token as token

_ACTIVE = re.compile(
    r"""\\(?=[!-/:-@\[-`{-~]|$)       # a backslash that would cancel the next escape
      | [\[`$]                        # links, embeds, code, mathematics
      | <(?=[A-Za-z/!?%]) | &(?=\#?\w+;)  # HTML, comments, Templater
      | (?<=%)% | (?<=:):             # Obsidian's comments, Dataview's fields
      | (?<=~~)~ | ~(?=~~)            # fences
      | (?<![\w/\#])\#                # headings and tags
      | \^(?=[\w-]+\s*$)              # block ids
      | \((?=processing\ media)""",
    re.VERBOSE,
)
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
# A rule, a heading's underline, or indented code that Dataview would evaluate.
_ACTIVE_START = re.compile(r"^(?:[\s>]*+(?=[-*_][-*_\s]*+$)|[\s>*+\d.)-]*+(?==))")
_CODE_SPAN = re.compile(r"(?<![^\s(*])(`(?!\w+:\s)[\w/.~-][^`|]*`)(?!`)")
_FENCED = re.compile(r"^```([\w+#-]*) *\n((?:(?!```).*\n)+)``` *$", re.MULTILINE)
_ACTIVE_IN_CODE = re.compile(
    r"```|<!--|<%|%%|\$\$|::|\(processing media|^(?:###|---|\*\*|\[\[#\^)|\A\s*\$?=|\^[\w-]+\s*$",
    re.MULTILINE,
)
# Obsidian's plugins run blocks by their language, so only these keep theirs.
_LANGUAGES = re.compile(
    r"bash|sh|shell|console|c|cpp|csharp|css|diff|go|html|ini|java|javascript|js|json|kotlin|php|python|py"
    r"|ruby|rust|sql|swift|text|toml|ts|typescript|xml|yaml|yml"
)


def clean(text: str) -> str:
    return model.clean(text).removesuffix("\n")


def body(text: str) -> str:
    text = clean(text)
    blocks, position = [], 0
    for code in _FENCED.finditer(text):
        if not _ACTIVE_IN_CODE.search(code[2]):
            language = code[1] if _LANGUAGES.fullmatch(code[1].lower()) else ""
            blocks += [prose(text[position : code.start()]), f"```{language}\n{code[2]}```"]
            position = code.end()
    return "\n\n".join(filter(None, [*blocks, prose(text[position:])]))


def prose(text: str) -> str:
    return "\n".join(map(_line, clean(text).strip("\n").split("\n")))


def _line(line: str) -> str:
    # A code span stays only if it would be harmless as plain text too.
    spans = [span.span() for span in _CODE_SPAN.finditer(line) if not _ACTIVE.search(span[0][1:-1])]
    kept = {tick for start, end in spans for tick in (start, end - 1)}
    line = _ACTIVE.sub(lambda m: m[0] if m.start() in kept else _ENTITIES.get(m[0], "\\" + m[0]), line)
    return _ACTIVE_START.sub(r"\g<0>\\", line)
