"""Finding the answer when its words are on thousands of newer frames too."""

from datetime import timedelta

import pytest
from recall_sets import AFTERNOON, injected, recall_from

from shared.testing.screenpipe import Frame


def crowd(server, line, count=3000):
    server.show(
        Frame(AFTERNOON.now - timedelta(seconds=n), f"{line}\nrow {n}", "Notion", f"Batch {n // 20}")
        for n in range(count)
    )


def test_common_words_are_found_side_by_side(server):
    server.saw("Your locker code is 88213.", 200, "Mail")
    crowd(server, "code of conduct and locker room rules")
    assert "88213" in injected(recall_from(server), "what was the locker code I saw?")


def test_a_word_in_every_sidebar_is_found_in_a_title(server):
    server.saw("Total due: £412.80", 200, "Preview", "Scaffolding")
    crowd(server, "roof scaffolding gutters")
    assert "£412.80" in injected(recall_from(server), "how much was the scaffolding I looked at?")


@pytest.mark.parametrize("bare", ["Inbox Kayak Reply Settings", "outdoors Kayak Canoe Dinghy"])
def test_a_statement_comes_before_a_row_of_controls_or_tags(server, bare):
    server.saw("The kayak is a Tidewater, in red.", 200, "Mail")
    server.saw(bare, 1, "Notion")
    context = injected(recall_from(server), "which kayak was I looking at?")
    assert "Tidewater" in context.splitlines()[1]


@pytest.mark.parametrize("browser", ["Firefox", "Google Chrome", "msedge.exe"])
def test_an_article_is_known_without_its_address(server, browser):
    article = "lives.example/darwin-finches-7\nDarwin wrote about finches in 1845."
    server.saw(article, app=browser, window="Darwin")
    assert injected(recall_from(server), "what did darwin say about finches") is None
    assert "1845" in injected(recall_from(server), "what was I reading about darwin and finches?")
