from datetime import date

import pytest

from core.evidence.facts import facts_of
from core.evidence.passages import cut
from core.schemas.evidence import Excerpt
from core.sources.html import read_html, read_page

PROSE = "<div>The mills ran at full speed through the year, and the order book stayed long.</div>"
CONTEXTS = """<div style="display:none"><ix:header>
<xbrli:context id="timber"><xbrldi:explicitMember dimension="us-gaap:StatementBusinessSegmentsAxis"
>ald:SawnTimberSegmentMember</xbrldi:explicitMember>
<xbrli:startDate>2024-10-01</xbrli:startDate><xbrli:endDate>2024-12-31</xbrli:endDate></xbrli:context>
<xbrli:unit id="eur"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit></ix:header></div>"""


def filing(*pages):
    body = '<hr style="page-break-after: always">'.join(
        f"<div>Table of Contents</div>{page}<div>{n}</div>" for n, page in enumerate(pages, 1)
    )
    return read_html(f'<html xmlns:ix="x"><body>{CONTEXTS}{body}</body></html>', None, "10-k.htm")


def facts_in(reading):
    read = cut(reading)
    return [fact for p in read.passages for fact in facts_of(Excerpt(passage=p, source=read.source))]


def test_a_filing_has_its_pages_and_outline_without_running_lines():
    passages = cut(
        filing(
            "<p><b>PART II</b></p><table><tr><td><b>Item 8.</b></td><td><b>Accounts</b></td></tr></table>",
            f'<div style="font-weight:700">Note 4 - Segments</div>{PROSE}<div><i>Timber</i></div>{PROSE}',
            PROSE.replace("mills", "saws"),
        )
    ).passages
    last = passages[-1]
    assert (last.page, last.headings) == (3, ("PART II", "Item 8. Accounts", "Note 4 - Segments", "Timber"))
    assert last.text.startswith("The saws") and last.text.endswith("long.")


def test_a_notes_number_in_a_box_of_its_own_ends_the_statement_before_it():
    page = (
        f"<p><b>Consolidated Balance Sheets</b></p>{PROSE}<div><b>1.</b><div><b>Debt</b></div></div>{PROSE}"
    )
    assert cut(filing(page)).passages[-1].headings == ("1. Debt",)


def test_a_tag_gives_a_cell_its_scale_period_unit_and_scope_and_the_page_its_sign():
    attributes = 'name="us-gaap:Costs" contextRef="timber" unitRef="eur" scale="3"'
    tag = f"<ix:nonFraction {attributes}>1,250</ix:nonFraction>"
    rows = f"<tr><td></td><td colspan=2>Actual</td></tr><tr><td>Costs</td><td>({tag}</td><td>)</td></tr>"
    (fact,) = (fact for fact in facts_in(filing(f"<table>{rows}</table>")) if fact.at)
    assert (fact.value, fact.unit, fact.scope, fact.concept) == (
        -1.25e6,
        "EUR",
        "Sawn Timber",
        "us-gaap:Costs",
    )
    assert (fact.period.end, fact.period.months) == (date(2024, 12, 31), 3)


@pytest.mark.parametrize(
    "cells",
    [
        "<td>$</td><td>(412</td><td>)</td>",
        "<td>&#150;412</td>",
        '<td>-412<span style="position:relative;top:-3pt">1</span></td>',
        "<td>-412</td><td><sup>(1)</sup></td>",
        '<td style="display:none">9</td><td>-412</td>',
        '<td><span class="key">000</span>-412</td>',
        "<td><s>398</s> -412</td>",
        '<td><font style="color:#FFF">9</font>-412</td>',
    ],
)
def test_a_cell_holds_the_number_that_a_reader_sees(cells):
    table = f'<table><tr><td>In $</td><td colspan="3;">2024</td></tr><tr><td>Loss</td>{cells}</tr></table>'
    facts = facts_in(read_html(f"<style>.key {{ display: none }}</style>{table}", None, "page.html"))
    assert [(fact.value, fact.period.year) for fact in facts] == [(-412, 2024)]


def test_struck_text_is_dropped_and_a_hidden_panel_is_marked():
    body = "<p>The fee is <del>$80</del> $70.</p><div hidden><p>The old fee was $60.</p></div>"
    assert [(f.value, f.hidden) for f in facts_in(read_html(body, None, "page.html"))] == [
        (70, False),
        (60, True),
    ]


def test_a_page_served_hidden_for_a_script_to_show_is_read():
    body = "<div hidden>" + f"<p>{'The port moved more cargo than before. ' * 12}</p>" * 5 + "</div>"
    blocks = read_html(body, None, "page.html").blocks
    assert blocks and not any(block.hidden for block in blocks)


def test_an_earnings_release_keeps_its_prose_and_its_scale():
    rows = "<tr><td></td><td>2025</td></tr><tr><td>Sales</td><td>$412,600</td></tr>"
    body = f"<p>Online sales were $46.6 million.</p><p>(Amounts in Thousands)</p><table>{rows}</table>"
    release = (
        f"<DOCUMENT><TYPE>EX-99.1\n<SEQUENCE>2\n<TEXT><html><body>{body}</body></html></TEXT></DOCUMENT>"
    )
    assert [fact.value for fact in facts_in(read_html(release, None, "ex99.htm"))] == [46.6e6, 412.6e6]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Easy does it", "Your requests come too often.", "Try again soon.", "Reference ID: 7"], "refused"),
        (["Before you continue", "We use cookies to count visits.", "Accept all", "More options"], "consent"),
        (["Banks and bots", "Lenders now rate limit the programs that read their sites."], None),
    ],
)
def test_a_page_that_speaks_to_its_reader_about_the_visit_is_a_notice(lines, cause):
    notice = read_page("".join(f"<p>{line}</p>" for line in lines), "https://quay.example/").notice
    assert cause in notice if cause else notice is None
