"""Message text shows as text, and does nothing else."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML
from support import CHAT, message

from hermes_recorder.text.model import clean
from hermes_recorder.vault import continuations, names, sections

PIECES = [
    *("\n", "\n", "\n\n", "\r", "\u2028", " ", "    ", "\t", "a", "b ", "\\", "\ud83d"),
    *("|", "|-|-|", "> ", "- ", "1. ", "#", "### ", "---", "===", "***", " · stage:sent"),
    *("`", "``", "```", "```\n", "\n```\n", "```dataviewjs\n", "~~~", "=", "= this.file", "$=", "$$"),
    *("<", "<!--", "<!-- event:2 -->", "<script>", "<img src=x>", "<%", "&lt;", "%%", "::"),
    *("![", "[[", "]]", "](http://a.invalid/x.png)", "[x]: y", " ^abc", "(processing media…)"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize("shape", ["{}", "```\n{}\n```", "`{}`"])
def test_no_text_passes_for_the_link_to_a_continuation(shape):
    block_id = sections.block_id_of(message(1))
    note = sections.render(
        message(1, shape.format(continuations.link_from(block_id))), block_id, stage="sent"
    )
    assert continuations.pending_in(note) == []


@given(st.one_of(hostile, st.text()))
def test_frontmatter_is_yaml_that_names_its_chat(title):
    chat = replace(CHAT, title=title, id=f"7{clean(title)}")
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
