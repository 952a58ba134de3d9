import pytest

from core.evidence.passages import cut
from core.sources.files import read_file
from tests.sources.sheets.saving import price_workbook

COMPANIES = """\
Symbol,Sector,Listed,Price/Earnings,Staff
AAA,Energy,2001-05-04,10,100
BBB,Energy,2010-01-31,20,
CCC,Energy,2015-07-01,,50
ALL,Health Care,2020-12-24,31.5,10
EEE,Health Care,2021-03-03,n/a,20
FFF,O'Neil's,2022-03-03,7,5
"""


@pytest.fixture(scope="module")
def files():
    return [
        cut(read_file("companies.csv", COMPANIES.encode())),
        cut(read_file("prices.xlsx", price_workbook())),
    ]
