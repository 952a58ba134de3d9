"""The local model as a judge. It is asked for one token: how sure it is of "Yes" says more than a label."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import Agent, RunContext
from pydantic_ai.capabilities import Hooks
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, TextPart
from pydantic_ai.models import ModelRequestContext

from core.agents.crew import Crew, Desk
from core.agents.runner import Assignment, carry_out
from core.checking.wording import CLOSE, UNRELATED, Draft, Opinion, Overlap, overlap
from core.models.local.model import LocalSettings
from core.schemas.errors import LimitReached, ModelFailed
from core.schemas.record import content_id

# The local model's log-odds count this much beside the share of words held.
# docs/claim-check.md says how these were set.
BELIEF_WEIGHT = 0.15
VERIFIED_SCORE = 0.5
DOUBTFUL_SCORE = 0.35
# However many words are shared, a lower probability than these is never verified, or is rejected.
LEAST_BELIEF = 0.4
DISBELIEF = 0.2

LOCAL_INSTRUCTIONS = (
    "You check claims against a text. Answer Yes if the text states the claim, in any words. "
    "Answer No if the text contradicts the claim or does not mention it."
)
EXAMPLES = (
    (
        "The museum, which opened its doors in Porto, shows ceramics and textiles.",
        "The museum exhibits ceramics.",
        "Yes",
    ),
    (
        "Halden Foods sells frozen meals in Norway. Its head office is in Oslo.",
        "Halden Foods is the largest seller of frozen meals in Norway.",
        "No",
    ),
    ("Sales of the printer fell after the recall.", "Sales of the printer rose after the recall.", "No"),
    (
        "Mara Lind founded the firm with her brother. She led it until she retired.",
        "Mara Lind was a founder of the firm.",
        "Yes",
    ),
    (
        "The river Aun floods most springs, and farmers along it grow barley.",
        "The river Aun is used to carry timber.",
        "No",
    ),
    (
        "Because the alloy resists rust, shipbuilders often choose it for hulls.",
        "The alloy is used in ships.",
        "Yes",
    ),
)


def _question(text: str, claim: str) -> str:
    return f"Text: {text}\nClaim: {claim}\nDoes the text say this?"


def _examples() -> list[ModelMessage]:
    """The model's prefix cache reads them once for a whole batch."""
    return [
        message
        for text, claim, answer in EXAMPLES
        for message in (
            ModelRequest.user_text_prompt(_question(text, claim)),
            ModelResponse([TextPart(answer)]),
        )
    ]


async def _as_probability(
    ctx: RunContext[Any], /, *, request_context: ModelRequestContext, response: ModelResponse
) -> ModelResponse:
    """Puts the probability of "Yes" in place of the answer, so that the journal keeps it."""
    # A hosted fallback model reports none, and is taken at its word.
    logprobs = (response.provider_details or {}).get("logprobs") or {response.text or "": 0.0}
    yes, no = (
        1e-6 + sum(math.exp(logprob) for token, logprob in logprobs.items() if token.strip().lower() == word)
        for word in ("yes", "no")
    )
    return replace(response, parts=[TextPart(f"{yes / (yes + no):.4f}")], finish_reason="stop")


local_fact_checker = Agent(
    name="fact_checker",
    instructions=LOCAL_INSTRUCTIONS,
    deps_type=Desk,
    model_settings=LocalSettings(local_top_logprobs=20),
    capabilities=[Hooks(after_model_request=_as_probability)],
)


async def judge(crew: Crew, drafts: Sequence[Draft]) -> list[Opinion | None]:
    return [await _opinion(crew, draft) for draft in drafts]


async def _opinion(crew: Crew, draft: Draft) -> Opinion | None:
    found = overlap(draft)
    # Its time is spent only where it can tip the verdict, and it cannot read a table.
    in_table = draft.figures_match and all(excerpt.passage.table for excerpt in draft.excerpts)
    distant = found.share < (CLOSE if found.objection else UNRELATED)
    if draft.judgement or in_table or distant or (draft.ties and not draft.figures_match):
        return None
    prompt, task = _question(found.evidence, draft.text), f"Check: {draft.text}"
    assignment = Assignment(
        local_fact_checker, prompt, str, "fact_checker", task, max_tokens=1, history=_examples()
    )
    try:
        belief = await carry_out(
            assignment, Desk.of(crew, "Fact-checker", f"check-{content_id(draft.id, prompt)}")
        )
    except (ModelFailed, LimitReached) as failure:
        crew.failed_checks.add(str(failure))
        return None
    return _by_belief(found, float(belief))


def _by_belief(found: Overlap, belief: float) -> Opinion:
    """Never of high confidence: the local model is wrong too often for that."""
    bounded = min(max(belief, 0.01), 0.99)
    score = found.share + BELIEF_WEIGHT * math.log(bounded / (1 - bounded))
    basis = f"The passage holds {found.share:.0%} of the claim's words, and the local model"
    difference = found.objection or found.substitution
    detail = f": {difference}." if difference else "."
    if score < DOUBTFUL_SCORE or belief < DISBELIEF:
        return Opinion("absent", f"{basis} finds too little support{detail}", "low")
    if found.objection:
        return Opinion("partly", f"The wording is close, but {found.objection}.", "low")
    if score < VERIFIED_SCORE or belief < LEAST_BELIEF:
        return Opinion("partly", f"{basis} is unsure that it says the same{detail}", "low")
    sure = found.share >= CLOSE and belief >= 0.8
    return Opinion("supported", f"{basis} puts support at {belief:.0%}.", "medium" if sure else "low")
