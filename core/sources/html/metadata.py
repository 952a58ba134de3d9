"""What a page says about itself, apart from its text. Read these before the tree is pruned."""

import re
from datetime import UTC, date, datetime
from itertools import islice

import trafilatura
from lxml.html import HtmlElement

from core.schemas.evidence import Link, Source
from core.sources.http.addresses import absolute, site_of, within
from core.sources.reading.statements import SCALE

MAX_LINKS = 1000
DRAWS = re.compile(
    r"innerHTML|innerText|textContent|insertAdjacent|createElement|\.append|document\.write|fetch\(|"
    r"XMLHttpRequest|\.html\(|\.render\(|\.mount\(|\bimport\b|location(\.href)?\s*="
    r"|location\.(replace|assign)"
)
FILING = re.compile(r"securities and exchange commission washington|^(?:\S+ ){0,12}exhibit \d+\.\d+ ", re.I)
ARTICLE = (
    "//meta[@property='og:type' and @content='article' or @property='article:published_time']"
    "|//script[@type='application/ld+json'][contains(., 'Article\"') or contains(., 'BlogPosting')]"
)
EMPTY_MOUNT = (
    "(//main|//app-root|//tbody|//body//*[@id][self::div|self::ul|self::table|self::section])[not(*)]"
)


def title(tree: HtmlElement) -> str:
    return " ".join((tree.findtext(".//title") or "").split())


def source(tree: HtmlElement, url: str) -> Source:
    # The extensive search takes any date in the text, such as a copyright year, for the day of publication.
    found = trafilatura.extract_metadata(tree, default_url=url, extensive=False)
    return Source(
        id="",
        title=(found.title or title(tree) or url)[:300],
        kind="encyclopedia" if within(url, ["wikipedia.org"]) else "page",
        url=url,
        publisher=(found.sitename or site_of(url))[:100],
        published=date.fromisoformat(found.date) if found.date else None,
        retrieved=datetime.now(UTC),
    )


def base_address(tree: HtmlElement, url: str | None) -> str:
    declared = tree.find("head/base[@href]")
    return (absolute(declared.get("href"), url or "") if declared is not None else url) or ""


def links(tree: HtmlElement, base: str) -> tuple[Link, ...]:
    texts: dict[str, str] = {}
    for anchor in islice(tree.iter("a", "area", "frame", "iframe"), 5 * MAX_LINKS):
        if (href := anchor.get("href") or anchor.get("src")) and not texts.get(href):
            texts[href] = " ".join(anchor.text_content().split())[:120]
    found: dict[str, Link] = {}
    for href, text in texts.items():
        if len(found) < MAX_LINKS and (url := absolute(href, base)) and url != base:
            found.setdefault(url, Link(url=url, text=text))
    return tuple(found.values())


def refresh_target(tree: HtmlElement, base: str) -> str | None:
    for meta in tree.xpath("//meta[@http-equiv][not(ancestor::noscript)]"):
        target = re.fullmatch(r"\s*\d\s*;\s*url\s*=\s*['\"]?([^'\"]+)['\"]?", meta.get("content", ""), re.I)
        if target and meta.get("http-equiv").lower() == "refresh":
            return absolute(target[1], base)
    return None


def is_scripted(tree: HtmlElement) -> bool:
    runnable = (s for s in tree.iter("script") if re.search("^$|script|module", s.get("type", "")))
    return any(script.get("src") or DRAWS.search(script.text or "") for script in runnable)


def is_article(tree: HtmlElement) -> bool:
    return bool(tree.xpath(ARTICLE))


def is_filing(tree: HtmlElement) -> bool:
    opening = " ".join(islice(tree.itertext(), 100))[:20_000]
    # EDGAR wraps each document of a filing in tags of its own.
    wrapped = tree.find(".//document/type") is not None
    return wrapped or "xmlns:ix" in tree.attrib or bool(FILING.search(" ".join(opening.split())))


def has_accounts(tree: HtmlElement) -> bool:
    """Whether the page has tables and states their scale, in a line that an article would lose."""
    lines = tree.xpath("//body[.//table]//text()[contains(., '(')][string-length() < 120]")
    return any(SCALE.search(line) for line in lines)


def has_empty_mount(tree: HtmlElement) -> bool:
    """Whether an empty element waits for a script to fill it."""
    return any(not (element.text or "").strip() for element in tree.xpath(EMPTY_MOUNT))


def asks_password(tree: HtmlElement) -> bool:
    return tree.find(".//input[@type='password']") is not None
