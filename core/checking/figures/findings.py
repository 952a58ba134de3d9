"""Puts what was found about a figure into words."""

from collections.abc import Iterable

from core.checking.agreement import shown
from core.checking.figures.facts import Fact
from core.checking.figures.periods import Period
from core.schemas.claims import Figure, FigureStatus


def finding(
    text: str, status: FigureStatus, reason: str, fact: Fact | None = None, calculation: str = ""
) -> Figure:
    return Figure(
        text=text,
        status=status,
        reason=reason[:1].upper() + reason[1:] + ".",
        passage_id=fact.excerpt.passage.id if fact else None,
        support=fact.support if fact else "",
        printed=fact.quantity.digits if fact else "",
        calculation=calculation,
    )


def most_telling(found: Iterable[Figure | None]) -> Figure | None:
    """A claim that can be read in several ways stands if one reading holds."""
    order = ("match", "mismatch", "unconfirmed")
    return min(filter(None, found), key=lambda figure: order.index(figure.status), default=None)


def given(fact: Fact) -> str:
    """For example "1,452.4 million for Fixed Price in 2019"."""
    basis = f" ({', '.join(sorted(fact.basis))})" if fact.basis else ""
    name = f" for {fact.line.name}" if fact.line.name and fact.line.setting.is_table else ""
    link = "at" if fact.period and not fact.period.length else "in" if name else "for"
    when = (
        f" {link} {fact.period}" if fact.period and fact.period.year and (name or not fact.doubtful) else ""
    )
    return f"{shown(fact.quantity)}{basis}{name}{when}"


def as_input(fact: Fact) -> str:
    about = ", ".join(filter(None, (fact.line.name[:60], str(fact.period or "").removeprefix("the "))))
    return f"[{about}: {shown(fact.quantity)}]"


def how_read(claimed: Period | None, fact: Fact) -> str:
    """Says which dates a fiscal year was taken to mean."""
    period = fact.period
    if not (claimed and claimed.year and period) or claimed.month:
        return ""
    if period.month and (claimed.fiscal or (period.month, period.day) != (12, 31)):
        return f"; {claimed} was read as {'' if period.length else 'ending on '}{period}"
    end = fact.excerpt.source.fiscal_year_end
    if end and end.month != 12 and not period.month:
        return f"; {claimed} was read as the issuer's fiscal period, in a year that ends in {end:%B}"
    return ""
