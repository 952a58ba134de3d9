import pytest

from core.schemas.errors import SourceFailed
from core.sources.data.companies import WELL_KNOWN, Company, company_named

LARGE = {
    "VRD": "VERIDIAN COMMUNICATIONS INC /DE/",
    "KLQ": "KL INC",
    "TME": "Tarrent Music Entertainment Group",
    "OSW": "OSWALD HENRY CORP",
    "MRW": "Marrow Group Corp/",
}
SMALL = {
    "KL": "Kestrel & Lowe, Inc.",
    "LYNX": "LYNX BIOTECHNOLOGY, INC.",
    "BRD": "BOARD GAMING CORP",
    "VRDN": "Veridian Apparel Inc",
    "TRH": "Tarrent Corp. Holdings",
    "NXT": "Nextel Compass, Inc.",
}
OTHERS = {f"Z{number}": f"Filler {number}" for number in range(WELL_KNOWN)}
LISTED = [
    Company(cik_str=number, ticker=ticker, title=title)
    for number, (ticker, title) in enumerate((LARGE | OTHERS | SMALL).items())
]


@pytest.mark.parametrize(
    ("typed", "ticker"),
    [
        ("Veridian", "VRD"),
        ("vrd", "VRD"),
        ("VRDN", "VRDN"),
        ("KL", "KLQ"),
        ("$KL", "KL"),
        ("Board Gaming (NYSE: BRD)", "BRD"),
        ("Henry Oswald", "OSW"),
        ("Marrow", "MRW"),
        ("Kestrel and Lowe", "KL"),
    ],
)
def test_a_whole_name_a_marked_ticker_or_a_large_companys_short_name_is_certain(typed, ticker):
    assert company_named(typed, LISTED).ticker == ticker


@pytest.mark.parametrize(
    ("typed", "candidate"),
    [
        ("Tarrent", "TME"),
        ("Tarrent Games", None),
        ("Lynx", "LYNX"),
        ("Lynx SE", "LYNX"),
        ("BRD", "BRD"),
        ("Nextel Compass plc", "NXT"),
    ],
)
def test_a_similar_name_or_a_ticker_that_happens_to_match_is_only_offered(typed, candidate):
    with pytest.raises(
        SourceFailed, match=rf"Cannot tell.*\${candidate}" if candidate else "lists no company"
    ):
        company_named(typed, LISTED)
