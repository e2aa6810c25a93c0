"""A note as its reader sees it, through a real Markdown parser."""

from html.parser import HTMLParser

from markdown_it import MarkdownIt

from hermes_recorder.vault import sections

COMMONMARK = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def section_of(sent, closing="", **more):
    return sections.render(sent, sections.block_id_of(sent), stage="received", closing=closing, **more)


class Page(HTMLParser):
    def __init__(self, note):
        super().__init__()
        self.html = COMMONMARK.render(note)
        self.text, self.tags, self.links, self.ids = "", set(), [], []
        self._open, self._closed = [], []
        self.feed(self.html)
        self.text = self.text.lstrip()

    def texts(self, tag):
        return [text for name, text in self._closed if name == tag]

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.add(tag)
        self.links += [attributes["href"]] if "href" in attributes else []
        self.ids += [attributes["id"]] if "id" in attributes else []
        self._open.append((tag, len(self.text), "hidden" in attributes))

    def handle_endtag(self, tag):
        while self._open:
            name, start, _ = self._open.pop()
            self._closed.append((name, self.text[start:]))
            if name == tag:
                break

    def handle_data(self, data):
        if not any(is_hidden for _, _, is_hidden in self._open):
            self.text += data
