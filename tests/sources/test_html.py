from hypothesis import given
from hypothesis import strategies as st

from core.sources.html import read_html, read_page
from tests.servers.loopback import html_page

STORY = "".join(
    f"<p>In year {n} the port {'moved more cargo than before and ' * 6}grew.</p>" for n in range(4)
)
PIECES = (
    "<table> </table> <tr> <td> <th> <td|colspan=3> <td|rowspan=9> <p> <h2> <ul> <li> <!-- $ (1,2 ) 7 text"
)


def test_an_article_is_read_without_menus_and_with_its_links():
    body = f'<nav><a href="/shop">Shop now</a></nav><article>{STORY}</article><footer>Cookie terms</footer>'
    reading = read_html(html_page("Port", body), "https://quay.example/news/1")
    assert [block.text[:9] for block in reading.blocks] == [f"In year {n}" for n in range(4)]
    assert [link.url for link in reading.links] == ["https://quay.example/shop"]


def test_a_filings_table_has_whole_figures_and_its_scale():
    rows = """<tr><td></td><td colspan=3>2024</td></tr>
        <tr><td>Sales</td><td>$</td><td>1,200</td><td></td></tr>
        <tr><td>Loss</td><td></td><td>(35</td><td>)</td></tr>"""
    (table,) = read_html(f"<p>(in millions)</p><table>{rows}</table>", None, "filing.html").tables
    assert (table.columns[1], table.rows) == ("2024", (("Sales", 1200), ("Loss", -35)))
    assert "millions" in table.title


@given(st.lists(st.sampled_from(PIECES.split()), max_size=60))
def test_broken_markup_gives_rectangular_tables_and_no_empty_block(pieces):
    reading = read_page(" ".join(pieces).replace("|", " "), "https://quay.example/").reading
    assert all(block.text.strip() for block in reading.blocks)
    assert all(len(row) == len(table.columns) for table in reading.tables for row in table.rows)


def test_a_notes_mark_does_not_join_the_figure_before_it():
    body = "<p>It has <b>12</b><sup><a href='#n'>2</a></sup> shops, each of 80 m<sup>2</sup>.</p>"
    body += "<table><tr><th></th><th>2024</th></tr><tr><td>Sales</td><td>412<sup>1</sup></td></tr></table>"
    text, table = read_html(body, None, "memo.html").blocks
    assert text.text == "It has 12 (2) shops, each of 80 m²." and "412 (1)" in table.text
