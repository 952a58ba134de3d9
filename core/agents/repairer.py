"""The repairer mends each claim that failed its check, alone, from the reason and the right fact."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import BaseModel
from pydantic_ai import Agent

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.agents.statements import GROUND_RULES, Statement, as_written, brief, taken
from core.agents.tables import as_cell
from core.checking.references import Cited, Reference
from core.evidence.ledger import Handout
from core.evidence.terms import terms
from core.schemas.claims import Claim
from core.schemas.record import content_id

INSTRUCTIONS = f"""\
You mend statements of a report that failed their check. For each, give its number and the statement as \
it should be, changing no more than the reason requires: the right figure, the right reference, a missing \
qualification, or less claimed. If a corrected figure changes the point, change the point. For a table's \
cell, give the cell alone. Leave a statement out if the passages cannot support it.
{GROUND_RULES}"""

ALIKE_STATEMENTS = 4
FURTHER_PASSAGES = 2


class Repair(Statement):
    number: int


class Repairs(BaseModel):
    repairs: list[Repair]


repairer = Agent(name="writer", instructions=INSTRUCTIONS, deps_type=Desk)


async def repair(
    crew: Crew, failed: Mapping[Cited, Claim], others: Sequence[Cited], house_style: str
) -> dict[Cited, Cited]:
    """The new wording of each statement that could be mended, from one request.

    One may only lack a citation, so it is shown the passages of the `others` that are most like it.
    """
    desk = Desk.of(crew, "Repairer", f"repair-{content_id(*(claim.id for claim in failed.values()))}")
    excerpts = crew.ledger.get(
        citation.passage_id for claim in failed.values() for citation in claim.citations
    )
    for cited in failed:
        words = set(terms(cited.text))
        alike = sorted(others, key=lambda other: -len(words.intersection(terms(other.text))))
        excerpts += crew.ledger.get(id_ for other in alike[:ALIKE_STATEMENTS] for id_ in other.passage_ids)
        excerpts += (await crew.library.search_held(cited.text))[:FURTHER_PASSAGES]

    def prompt(room: int) -> str:
        passages = desk.handout.show({e.passage.id: e for e in excerpts}.values(), room * 3 // 4)
        statements = (_set_out(n, *pair, desk.handout) for n, pair in enumerate(failed.items(), 1))
        return brief(passages=passages, statements="\n".join(statements), house_style=house_style)

    task = f"Mend {len(failed)} claim{'s' * (len(failed) > 1)}"
    answer = await carry_out(Assignment(repairer, prompt, Repairs, "writer", task, max_tokens=8000), desk)
    said = {repair.number: taken(repair, desk.handout) for repair in answer.repairs}
    return {
        cited: _in_place_of(cited, said[number])
        for number, cited in enumerate(failed, 1)
        if number in said and said[number].text
    }


def _set_out(number: int, cited: Cited, claim: Claim, handout: Handout) -> str:
    kind = "Cell" if cited.cell_at else "Statement"
    lines = [
        f"{number}. {kind}: {as_written(cited, handout)} [{', '.join(handout.labels(cited.passage_ids))}]",
        *(f"   Before it: {line}" for line in cited.context.splitlines()),
        f"   Reason: {claim.reason}",
    ]
    for tie in claim.ties:
        if tie.outcome == "wrong" and tie.right:
            right = Cited(tie.right, (), (Reference(len(tie.right), tie.reference),) if tie.reference else ())
            lines.append(f"   In place of {tie.figure}: {as_written(right, handout)}")
    return "\n".join(lines)


def _in_place_of(old: Cited, new: Cited) -> Cited:
    new = replace(new, passage_ids=new.passage_ids or old.passage_ids)
    if not old.cell_at:
        # A fact that failed may not come back as an opinion.
        return replace(new, layout=old.layout, context=old.context, judgement=old.judgement)
    labels = old.text[: old.cell_at]
    if new.text.startswith(labels):
        return replace(new, context=old.context, cell_at=old.cell_at)
    return as_cell(new, labels, old.context)
