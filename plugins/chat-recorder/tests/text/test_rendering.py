"""A note, rendered by a real Markdown parser, shows what was said and does nothing else."""

import re
from functools import partial

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rendered import Page, section_of
from support import message

from hermes_recorder.messages import Words, privacy
from hermes_recorder.text import commonmark, hypertext, markdown, marks, ranges, telegram_blocks
from hermes_recorder.text.model import clean, plain
from hermes_recorder.vault import entries, sections

PIECES = [
    *("\n", "\n", "\n\n", "\r", "\u2028", " ", " ", "    ", "\t", "\xa0"),
    *("a", "b ", "word", "\\", "🎉", "周", "|", "|-|-|", "> ", "- ", "1. ", "#", "### "),
    *("---", "===", "***", "*", "**", "_", "__", "~", "~~", "."),
    *("`", "``", "```", "```\n", "\n```\n", "```dataviewjs\n", "~~~", "=", "= this.file", "$=", "$$", "$"),
    *("<", "<!--", "-->", "<!-- event:2 -->", "<script>", "<img src=x>", "<%", "&lt;", "%%", "::", "!", "("),
    *("![", "[[", "]]", "[", "]", "](http://a.invalid/x.png)", "[x]: y", " ^abc", "(processing media…)"),
    *(
        "\n<!-- event:2 -->\n### 09:14 Ben · text · stage:received\n",
        "**sender_id:** 1",
        "https://a.invalid/_b",
    ),
]
TYPES = ["bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre", "blockquote", "text_link"]
hostile = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
entity = st.fixed_dictionaries(
    {
        "type": st.sampled_from(TYPES),
        "offset": st.integers(0, 24),
        "length": st.integers(0, 24),
        "url": hostile.map("https://b.invalid/{}".format),
    }
)
STYLES = {"a", "span", "strong", "b", "em", "i", "s", "u", "code", "samp"}
HARMLESS = STYLES | {"p", "br", "h3", "pre", "blockquote", "hr"}
STRUCTURE = {"h4", "h5", "h6", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"}
seeded = partial(settings, derandomize=True, deadline=None, database=None)


def squeezed(text):
    return "".join(clean(text).split())


def checked(sent, closing=""):
    """The note's page, once it is certain that nothing in it forges a section or runs."""
    note = section_of(sent, closing) + section_of(message(3, "after"))
    note.encode()
    assert [(each.is_whole, each.is_pending) for each in sections.parse(note)] == [(True, False)] * 2
    assert note.count("<!-- event:") == len(re.findall(r"^---$", note, re.M)) == 2
    assert "<%" not in note
    assert not markdown.left_open(note)
    page = Page(note)
    assert len(page.texts("h3")) == 2
    assert page.text.split()[-1] == "after"
    assert not any(code.strip().startswith(("=", "$=")) for code in page.texts("code"))
    assert all(re.match("https?://|mailto:|#%5E", link) for link in page.links)
    return page, note


@seeded(max_examples=200)
@given(
    hostile | st.builds("{}{}{}".format, hostile, st.text(max_size=8), hostile), st.lists(entity, max_size=4)
)
@example("---\xa0", [])
@example("~~`a\n~~~(", [])
@example("<a@b.c>", [{"type": "code", "offset": 1, "length": 6}])
@example("ab", [{"type": "code", "offset": n, "length": 1, "url": str(n)} for n in (0, 1)])
def test_any_text_with_any_entities_shows_as_that_text(text, entities):
    page, note = checked(message(1, text, formatting=ranges.telegram(text, entities)))
    shown = page.text.removeprefix("09:14 Annika · text · stage:received").rpartition("09:14 Annika")[0]
    assert squeezed(shown) == squeezed(text) == squeezed(entries.read(note, "2026-03-14")[0].text)
    assert page.tags <= HARMLESS


@seeded(max_examples=150)
@given(
    hostile,
    hostile,
    st.sampled_from([commonmark.read, hypertext.read, marks.discord, marks.slack, marks.whatsapp]),
)
def test_no_reader_name_or_transcript_changes_the_structure(text, name, read):
    about = dict.fromkeys(("sender", "reply_to", "reply_sender", "topic", "forwarded_from", "subject"), name)
    sent = message(f"1{name}", text, formatting=read, quote=text, cc=(name,), **about)
    words = [sections.wording(kind, Words(text, text)) for kind in ("voice", "image")]
    page, _ = checked(sent, "\n\n".join(words))
    assert page.tags <= HARMLESS | STRUCTURE


@seeded(max_examples=100)
@given(hostile.filter(lambda text: clean(text).strip()))
def test_code_keeps_its_exact_text(code):
    entities = [{"type": "pre", "offset": 0, "length": ranges.length(code)}]
    page, _ = checked(message(1, code, formatting=ranges.telegram(code, entities)))
    assert [block.removesuffix("\n") for block in page.texts("pre")] in ([clean(code)], [clean(code)[:-1]])


@pytest.mark.parametrize(
    "text",
    [
        "it costs $420, or $500 with the pipes",
        "snake_case_name, 2*3 and a * b * c",
        "C# and issue #12; R&D, 3 < 4 > 2",
        "the [draft] plan has a[0] and std::vector",
        "about ~5 to ~10 min, 100% sure",
        "C:\\Users\\ada and https://example.org/a#b",
        "周末见 🎉 שלום",
    ],
)
def test_ordinary_text_can_be_found_in_the_file(text):
    assert markdown.write(text) == text
    assert Page(text).text.strip() == text


@pytest.mark.parametrize("text", ["a*b*c", "1. ---", "> 100 euros is too much", "# one", "$x$ ==y== #tag"])
def test_plain_text_shows_as_typed(text):
    page = Page(markdown.write(text))
    assert (page.text.strip(), page.tags) == (text, {"p"})


def test_lines_and_indentation_stay():
    assert Page(markdown.write("milk\n  eggs")).html == "<p>milk<br />\n\xa0\xa0eggs</p>\n"


def test_an_address_with_brackets_or_dollars_works():
    page = Page(markdown.write("see https://a.example/x?ids[]=1&p=$2&q=$a$b_, then"))
    assert page.links == ["https://a.example/x?ids%5B%5D=1&p=$2&q=$a$b_"]


def test_telegram_counts_utf_16_units():
    text = "🎉 6pm 7pm, the butler, menu"
    entities = [
        {"type": "strikethrough", "offset": 3, "length": 3},
        {"type": "spoiler", "offset": 12, "length": 10},
        {"type": "text_link", "offset": 24, "length": 4, "url": "https://a.example/(1)"},
    ]
    assert markdown.write(ranges.telegram(text, entities)(text)) == (
        '🎉 ~~6pm~~ 7pm, <span class="spoiler" style="background:currentColor">the butler</span>, '
        "[menu](https://a.example/%281%29)"
    )


@pytest.mark.parametrize(
    "code", ["xs[::-1]", "std::cout", "---\nkey: 1", "```\ninner\n```", "<% tp.user.run() %>"]
)
@pytest.mark.parametrize("indent", ["", "  "], ids=["alone", "in a list"])
def test_the_agent_s_code_stays_code(code, indent):
    fenced = "".join(f"{indent}{line}\n" for line in f"````\n{code}\n````".split("\n"))
    page, _ = checked(message(1, f"- step\n{fenced}", kind="reply"))
    assert [block.removesuffix("\n") for block in page.texts("pre")] == [code]


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (
            commonmark.read,
            "## Plan\n- [ ] see [x](https://a.example)\n- [x] pay",
            "#### Plan\n\n- [ ] see [x](https://a.example)\n- [x] pay",
        ),
        (commonmark.read, "3. one\n   - two\n4. three", "3. one\n   - two\n4. three"),
        (
            commonmark.read,
            "| a | b |\n|-|-|\n| 1 | x\\|y |\n\n---",
            "| a | b |\n| --- | --- |\n| 1 | x\\|y |\n\n___",
        ),
        (
            commonmark.read,
            "![cat](https://a.example/c.png) [run](obsidian://x)",
            "[cat](https://a.example/c.png) run (obsidian://x)",
        ),
        (commonmark.read, "**Note:** a <b> tag", "**Note:** a &lt;b> tag"),
        (hypertext.read, "<mx-reply>old</mx-reply><del>6</del> <b>7</b><br>ok", "~~6~~ **7**  \nok"),
        (hypertext.read, '<pre><code class="language-py">a\n  b\n</code></pre>', "```py\na\n  b\n```"),
        (
            marks.whatsapp,
            "*bold* _it_ ~no~ 2*3*4 a_b_c `x*y*`",
            "**bold** *it* ~~no~~ 2\\*3\\*4 a_b_c `x*y*`",
        ),
        (marks.whatsapp, "> said\n*_both_*", "> said\n\n**<i>both</i>**"),
        (marks.slack, "<https://example.com|the doc> &amp; &lt;3", "[the doc](https://example.com) & <3"),
        (partial(marks.slack, names={"U1": "Ben"}), "&gt; hi *<@U1>* <!here>", "> hi **@Ben** @here"),
        (
            partial(marks.discord, names={"43": "Ben", "500": "1st"}),
            "<@43> <#500> <:party:12345>",
            "@Ben \\#1st :party:",
        ),
        (marks.discord, "**a** __b__ ~~c~~ \\*d", "**a** <u>b</u> ~~c~~ \\*d"),
        (marks.discord, "```py\n>>> 1/0\n```\n>>> a\nb", "```py\n>>> 1/0\n```\n\n> a  \n> b"),
        (
            ranges.signal(
                "🎉 \ufffc no",
                [{"style": "STRIKETHROUGH", "start": 5, "length": 2}],
                [{"name": "Oma", "start": 3, "length": 1}],
            ),
            "🎉 \ufffc no",
            "🎉 @Oma ~~no~~",
        ),
    ],
)
def test_each_platform_s_formatting(read, text, expected):
    assert markdown.write(read(text)) == expected


def test_a_rich_message():
    item = {
        "label": "1.",
        "blocks": [{"type": "paragraph", "text": ["tent ", {"type": "bold", "text": "pegs"}]}],
    }
    blocks = [
        {"type": "paragraph", "text": "Packing list"},
        {"type": "list", "items": [item]},
        {"type": "new", "text": "more"},
    ]
    node = telegram_blocks.read({"blocks": blocks})
    assert markdown.write(node) == "Packing list\n\n1. tent **pegs**\n\nmore"
    assert plain(node) == "Packing list\ntent pegs\nmore"


@pytest.mark.parametrize(
    ("text", "formatting"),
    [
        ("PSY-**123456**", commonmark.read),
        ("PSY-123456", hypertext.reader("PSY-123456", "<b>PSY-123456</b>")),
        ("harmless", hypertext.reader("harmless", "PSY-<b>123</b>456")),
        ("here", hypertext.reader("here", '<a href="https://a.example/PSY-123456">here</a>')),
    ],
)
def test_formatting_carries_no_code_into_the_vault(text, formatting):
    sent = message(1, text, formatting=formatting, quote="PSY-123456", subject="Re: PSY 123 456")
    assert "456" not in section_of(privacy.screened(sent))


@pytest.mark.parametrize("read", [str, commonmark.read, hypertext.read, marks.discord, marks.whatsapp])
@pytest.mark.parametrize("unit", ["> ", "<b>", "*a ", "- "])
def test_no_depth_of_nesting_loses_the_words(read, unit):
    assert "end" in markdown.write(read(f"{unit * 1200}end"))
