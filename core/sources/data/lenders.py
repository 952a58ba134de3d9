"""A lender's revenue. Interest is not "revenue from contracts with customers", so those tags are its fees."""

from collections.abc import Mapping

from core.sources.data import names
from core.sources.data.xbrl import Concept, Filed, in_statements

INTEREST = ("InterestAndDividendIncomeOperating", "InterestAndFeeIncomeLoansAndLeases", "RevenueFromInterest")
NET = "RevenuesNetOfInterestExpense"


def is_lender(concepts: Mapping[str, Concept]) -> bool:
    """Whether it has a bank's income statement, or earns more from interest than from contracts."""
    contracts = [tag for tag in names.tags("Revenue") if "Contract" in tag]
    return "NoninterestIncome" in concepts or _most(concepts, *INTEREST) > _most(concepts, *contracts) > 0


def revenue(concepts: Mapping[str, Concept]) -> tuple[str, list[tuple[str, Filed]]]:
    """What to call a lender's revenue, and its figures after their units."""
    fees = {
        (unit, f.start, f.end, f.filed): f.val for unit, f in in_statements(concepts, "NoninterestIncome")
    }
    summed = [
        (unit, net.model_copy(update={"val": net.val + fees[key]}))
        for unit, net in in_statements(concepts, "InterestIncomeExpenseNet")
        if (key := (unit, net.start, net.end, net.filed)) in fees
    ]
    if figures := [*in_statements(concepts, NET), *summed]:
        return "Revenue, net of interest expense", figures
    return "Revenue", list(in_statements(concepts, "Revenues", "Revenue"))


def _most(concepts: Mapping[str, Concept], *tags: str) -> float:
    return max((figure.val for _, figure in in_statements(concepts, *tags)), default=0)
