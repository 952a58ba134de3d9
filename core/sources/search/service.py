"""What every search adapter is given, and what it returns."""

import html
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date

from pydantic import SecretStr

from core.schemas.evidence import Failure, Hit
from core.schemas.query import SearchFilters
from core.schemas.record import Record
from core.settings import Settings
from core.sources.http.addresses import absolute
from core.sources.http.services import Services

MAX_CHARACTERS = 390
MAX_WORDS = 50
MAX_OPERATORS = 5


class Results(Record):
    hits: tuple[Hit, ...] = ()
    failures: tuple[Failure, ...] = ()


@dataclass(frozen=True)
class SearchRequest:
    query: str
    limit: int
    filters: SearchFilters

    def words(self, characters: int = MAX_CHARACTERS, words: int = MAX_WORDS) -> str:
        """The query, cut between words to a length that the service accepts."""
        text = " ".join(self.query.split()[:words])
        return text if len(text) <= characters else text[: characters + 1].rsplit(" ", 1)[0][:characters]

    def with_sites(self) -> str:
        """The query with the domain filters as operators. Hits are filtered again, so not all need fit."""
        included, excluded = self.filters.include_domains, self.filters.exclude_domains
        sites = " OR ".join(f"site:{name}" for name in included) if len(included) <= MAX_OPERATORS else ""
        operators = [*sites.split(), *(f"-site:{name}" for name in excluded[:MAX_OPERATORS])]
        if (length := sum(len(operator) + 1 for operator in operators)) > MAX_CHARACTERS / 2:
            return self.words()
        return " ".join([self.words(MAX_CHARACTERS - length, MAX_WORDS - len(operators)), *operators])


@dataclass(frozen=True)
class SearchService:
    name: str
    search: Callable[[Services, SearchRequest], Awaitable[list[Hit | None]]]
    address: Callable[[Settings], str | None]
    """Where the service is, or None while it is not configured."""
    needs: str = ""
    """The setting that switches it on."""
    whole_web: bool = True


def hit(url: object, title: object, snippet: object = "", published: object = None) -> Hit | None:
    """A result from a service's raw fields, or None if it has no usable address."""
    if not isinstance(url, str) or not (address := absolute(url)):
        return None
    return Hit(
        url=address, title=_plain(title) or address, snippet=_plain(snippet), published=_day(published)
    )


def revealed(key: SecretStr | None) -> str:
    return key.get_secret_value().strip() if key else ""


def _plain(markup: object) -> str:
    text = re.sub(r"</?(span|b|strong|em|mark)\b[^<>]*>", "", str(markup or "")[:2000])
    return " ".join(html.unescape(text).encode(errors="replace").decode().split())


def _day(stamp: object) -> date | None:
    try:
        return date.fromisoformat(str(stamp)[:10])
    except ValueError:
        return None
