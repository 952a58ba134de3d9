from core.export.matrix import comparison
from tests.reports import REVENUE, metric, sample_report, site_report


def cells(*metrics):
    report = sample_report(metrics=tuple(metric(*fields, REVENUE) for fields in metrics), conflicts=())
    return [[[m.value for m in cell] for cell in row] for row in comparison(report).cells]


def test_only_verified_figures_fill_cells_and_a_conflict_shows_both():
    matrix = comparison(sample_report())
    assert matrix.measures == ("Revenue", "Operating income")
    assert [[m.value for m in cell] for cell in matrix.cells[1]] == [[298, 305], []]


def test_entities_are_compared_in_the_latest_period_that_they_share():
    assert cells(
        ("Alder Robotics", "Revenue", 3, "2024"),
        ("Alder Robotics, Inc.", "Total revenues", 2, "FY2023"),
        ("Bjørk Systèmes", "Revenue", 1, "2023"),
    ) == [[[2], []], [[1], []]]


def test_a_segment_does_not_stand_in_for_its_company():
    segment, rival = ("Alder Robotics Cloud", "Revenue", 3, "2024"), ("Bjørk Systèmes", "Revenue", 1, "2024")
    assert cells(segment, rival) == [[[], []], [[1], []]]


def test_a_report_that_compares_nothing_has_no_matrix():
    assert comparison(site_report()) is None
    assert comparison(sample_report(metrics=(), conflicts=())) is None
