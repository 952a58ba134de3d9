"""What a grid is likely to cost, before it starts."""

from pydantic_ai import ModelResponse, RequestUsage

from core.models import keys, names
from core.schemas.events import Usage
from core.settings import Role, Settings

# Tokens in and out, rounded up from a grid over five filings.
_CELL = (3200, 150)
_CHECK_OF_A_CELL = (500, 20)
_SEARCHING_AGAIN = 1 / 5


def grid_estimate(
    settings: Settings, rows: int, questions: int, api_key: str | None = None, model: str | None = None
) -> str:
    """A sentence for the analyst, and another if the grid may not fit in one run's limits."""

    def requests(count: int, role: Role, tokens_in: int, tokens_out: int) -> Usage:
        name = names.full_name(model, settings) if model else names.role_name(settings, role)
        each = _price(keys.model_for(api_key, name) if api_key else name, tokens_in, tokens_out)
        return Usage(
            requests=count,
            input_tokens=count * tokens_in,
            output_tokens=count * tokens_out,
            cost=None if each is None else count * each,
        )

    cells = rows * questions
    usage = requests(round(cells * (1 + _SEARCHING_AGAIN)), "researcher", *_CELL)
    usage += requests(rows, "fact_checker", *(questions * tokens for tokens in _CHECK_OF_A_CELL))
    tokens = usage.input_tokens + usage.output_tokens
    price = "at no known price" if usage.cost is None else f"about ${max(usage.cost, 0.01):.2f}"
    over = (
        cells + rows > settings.run_requests
        or tokens > settings.run_tokens
        or (usage.cost or 0) > settings.run_cost
    )
    size = f"about {usage.requests} requests and {round(tokens, -3):,} tokens"
    advice = " That is over one run's limit: resume it for the cells that are left." * over
    return f"{cells} cell{'s' * (cells != 1)}: {size}, {price}.{advice}"


def _price(name: str, tokens_in: int, tokens_out: int) -> float | None:
    """In US dollars, for one request."""
    usage = RequestUsage(input_tokens=tokens_in, output_tokens=tokens_out)
    provider, model = names.provider_of(name), name.partition(":")[2]
    try:
        return float(
            ModelResponse([], usage=usage, model_name=model, provider_name=provider).cost().total_price
        )
    except LookupError:
        return None
