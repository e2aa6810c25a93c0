"""Message text shows as text, and does nothing else."""

import re
from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from ruamel.yaml import YAML
from support import CHAT, message

from hermes_recorder.messages import Words
from hermes_recorder.vault import continuations, markup, names, sections

COMMONMARK = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *("\n", "\n", "\n\n", "\r", "\u2028", " ", "    ", "\t", "a", "b ", "\\", "\ud83d"),
    *("|", "|-|-|", "> ", "- ", "1. ", "#", "### ", "---", "===", "***", " · stage:sent"),
    *("`", "``", "```", "```\n", "\n```\n", "```dataviewjs\n", "~~~", "=", "= this.file", "$=", "$$"),
    *("<", "<!--", "<!-- event:2 -->", "<script>", "<img src=x>", "<%", "&lt;", "%%", "::"),
    *("![", "[[", "]]", "](http://a.invalid/x.png)", "[x]: y", " ^abc", "(processing media…)"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def rendered(sent, closing=""):
    return sections.render(sent, sections.block_id_of(sent), stage="received", closing=closing)


@settings(max_examples=800)
@given(hostile, hostile)
@example("`a|b` = this.file `c`\n|-|-|", "")
def test_no_text_name_id_or_transcript_changes_the_structure(text, name):
    sent = message(f"1{name}", text, sender=name, reply_to=name)
    note = rendered(sent, sections.wording("voice", Words(text))) + rendered(message(3, "after"))
    note.encode()
    assert [section.is_pending for section in sections.parse(note)] == [False, False]
    assert len(re.findall(r"<!--", note)) == len(re.findall(r"^---$", note, re.M)) == 2
    assert not re.search(r"<%|%%|::|\$\$", note)
    tokens = COMMONMARK.parse(note)
    tokens += [child for token in tokens for child in token.children or ()]
    kinds = [token.type for token in tokens]
    assert kinds.count("heading_open") == kinds.count("html_block") == 2
    assert not {"image", "link_open", "html_inline"} & set(kinds)
    assert [token.content for token in tokens if token.type == "inline"][-1] == "after"
    for code in (token for token in tokens if token.type in ("fence", "code_block", "code_inline")):
        assert not code.content.strip().startswith(("=", "$="))
        assert "dataview" not in code.info


@pytest.mark.parametrize(
    "text",
    [
        "Plain **bold**, _soft_ and `code()`: 3 < 4 & C:\\Users, https://example.org/a#b",
        "- one\n- two\n\n> quoted\n\n| a | b |\n|---|---|",
        "Run:\n\n```python\n# first\nrows = table[0]\n```\n\nDone.",
        "周末见 🎉 שלום",
    ],
)
def test_ordinary_text_is_kept_as_it_is(text):
    assert markup.body(text) == text


@pytest.mark.parametrize(
    "text", ["![[secret]] costs $5 %% #tag", "<!-- event:2 --> &lt; \\[x] key:: value", "`= this.file` ^abc"]
)
def test_escaped_text_reads_as_it_was_typed(text):
    [_, inline, _] = COMMONMARK.parse(markup.body(text))
    assert "".join(child.content for child in inline.children if child.type == "text") == text


@pytest.mark.parametrize("shape", ["{}", "```\n{}\n```", "`{}`"])
def test_no_text_passes_for_the_link_to_a_continuation(shape):
    block_id = sections.block_id_of(message(1))
    note = sections.render(
        message(1, shape.format(continuations.link_from(block_id))), block_id, stage="sent"
    )
    assert continuations.pending_in(note) == []


@given(st.one_of(hostile, st.text()))
def test_frontmatter_is_yaml_that_names_its_chat(title):
    chat = replace(CHAT, title=title, id=f"7{markup.clean(title)}")
    text = sections.frontmatter(chat, "2026-03-14")
    assert set(YAML(typ="safe").load(text.split("\n---\n")[0])) == {
        *("platform", "chat", "chat_id", "date", "recorder_format")
    }
    assert sections.address_in_frontmatter(text) == chat.address


@pytest.mark.parametrize(
    ("title", "folder"),
    [
        ("Family Chat", "Family-Chat"),
        ("Allotment & Co.", "Allotment-and-Co"),
        ("家庭群", "家庭群"),
        ("परिवार", "परिवार"),
        ("Семья 2026", "Семья-2026"),
        ("Cafe\u0301 Zürich", "Café-Zürich"),
        ("🎉🎉", "🎉🎉"),
        ("★★★", "★★★"),
        ("CON", "CON-chat"),
        ("com¹", "com¹-chat"),
        ("../../etc", "etc"),
        ("..", ""),
    ],
)
def test_folder_names(title, folder):
    assert names.slug(title) == folder


@given(st.text(st.characters(), max_size=300))
def test_any_name_is_valid_everywhere(title):
    for name in (names.slug(title), names.attachment_name("2026-03-14", "0" * 12, title)):
        assert not re.search(r'[<>:"/\\|?*#^\[\]()\x00-\x20]|^\.|\.$', name)
        assert len(name.encode()) < 220


def test_an_attached_note_is_not_made_a_note_of_the_vault():
    assert names.attachment_name("2026-03-14", "abc", "Plan.MD") == "2026-03-14-abc-Plan.md.txt"
