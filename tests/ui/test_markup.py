from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core.export.wording import one_line
from core.ui.markup import link, plain, tag

MARKUP = st.text(alphabet="ab1 w.\n\\`*_[]()<>!#$&;:@~|=\"'/-", max_size=40)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, name, attributes):
        self.tags.append((name, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@given(MARKUP)
def test_a_tag_holds_any_text_as_text(text):
    parsed = Parsed(tag("p.note", text, tag("b", text), title=text))
    assert parsed.tags == [("p", {"class": "note", "title": text}), ("b", {})]
    assert parsed.text == text * 2


@given(MARKUP)
def test_plain_text_reads_back_from_markdown_as_typed(text):
    parsed = Parsed(MarkdownIt().render(plain(text).replace(":small[]", "")))
    assert {name for name, _ in parsed.tags} <= {"p"}
    assert parsed.text.strip() == one_line(text)


@pytest.mark.parametrize("url", ["javascript:alert(1)", "data:text/html,x", "//example.test", None])
def test_only_web_addresses_become_links(url):
    assert [name for name, _ in Parsed(link("Title", url)).tags] == ["span"]
