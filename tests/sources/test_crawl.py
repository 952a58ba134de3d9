import pytest

from core.settings import Settings
from core.sources import browser
from core.sources.web import Web
from tests.servers.loopback import Loopback, Reply, html_page, redirect
from tests.servers.site import BARRED, ITEMS, SECRET, company_site

pytestmark = pytest.mark.anyio


async def crawl(url, about="", **changes):
    async with Web(Settings(**{"allow_private_hosts": True, "retry_seconds": 0, **changes})) as web:
        return await web.crawl(url, about)


def text_of(result):
    return " ".join(block.text for reading in result.readings for block in reading.blocks)


def page(text, *paths):
    return html_page("Tidewell", f"<p>{text}</p>" + "".join(f'<a href="{path}">link</a> ' for path in paths))


def robots(rules):
    return Reply(rules, content_type="text/plain")


async def test_every_allowed_item_is_found_and_no_barred_page_is_requested(chromium):
    with company_site() as site:
        result = await crawl(site.url, chromium=chromium, crawl_seconds=180, fetch_seconds=60)
    text = text_of(result).replace(": ", " ").replace(" | ", " ")
    assert [name for name, price in ITEMS.items() if f"{name} {price}" not in text] == []
    assert not set(site.paths) & set(BARRED)
    assert SECRET not in text
    assert (len(result.readings), result.failures, result.note) == (24, (), "")
    assert text.count("4 Quay Street") == 1
    assert f"{site.url}/private/rates" in result.barred


async def test_without_a_browser_served_text_is_kept_and_drawn_pages_are_named(monkeypatch):
    monkeypatch.setattr(browser, "installed", lambda: False)
    with company_site() as site:
        result = await crawl(site.url)
    assert "Hull survey" in text_of(result)
    assert "JavaScript" in {f.name: f.reason for f in result.failures}[f"{site.url}/app/inline"]


async def test_the_page_limit_is_kept_and_reported_and_the_topic_comes_first():
    news = [f"/news/{n}" for n in range(20)]
    routes = {"/": page("Home", *news, "/our-services"), "/our-services": page("Towing")}
    with Loopback(routes | {path: page(path) for path in news}) as site:
        result = await crawl(site.url, "list the services", crawl_pages=4)
    assert len([path for path in site.paths if "." not in path]) == len(result.readings) == 4
    assert "Towing" in text_of(result)
    assert "4 pages" in result.note


async def test_the_time_limit_keeps_what_was_read():
    with Loopback({"/": page("Home", "/slow"), "/slow": Reply(page("Late"), delay=60)}) as site:
        await crawl(site.url, crawl_pages=1)
        result = await crawl(site.url, crawl_seconds=1.5)
    assert text_of(result).startswith("Home")
    assert "1.5 s" in result.note


async def test_other_sites_are_not_entered_by_link_or_redirect():
    with (
        Loopback() as other,
        Loopback({"/": page("Home", other.url, "/out"), "/out": redirect(other.url)}) as site,
    ):
        result = await crawl(site.url)
    assert (len(result.readings), result.failures, other.paths) == (1, (), [])


async def test_the_site_is_where_the_first_address_lands():
    with (
        Loopback({"/": page("Home", "/b"), "/b": page("Second")}) as site,
        Loopback({"/": redirect(site.url)}) as old,
    ):
        assert "Second" in text_of(await crawl(old.url))


@pytest.mark.parametrize(
    "rules",
    [
        robots("User-agent: *\nDisallow: /"),
        robots("\ufeffuser-agent: footnote\r\ndisallow: /\r\n\r\nUser-agent: *\r\nAllow: /"),
        Reply("Down", 503),
    ],
)
async def test_a_site_that_bars_us_or_whose_rules_are_down_is_not_read(rules):
    with Loopback({"/": page("Home"), "/robots.txt": rules}) as site:
        result = await crawl(site.url)
    assert site.paths == ["/robots.txt"]
    assert "robots.txt" in result.failures[0].reason


async def test_barred_pages_are_not_reached_by_another_spelling_or_a_refresh():
    refresh = html_page("Moved", "", '<meta http-equiv="refresh" content="0; url=/private/b">')
    routes = {
        "/robots.txt": robots("User-agent: *\nDisallow: /private/\nDisallow: /*?print="),
        "/": page("Home", "/%70rivate/a", "/x/../private/a", "/ok?print=1", "/refresh"),
        "/refresh": refresh,
    }
    with Loopback(routes) as site:
        await crawl(site.url)
    assert set(site.paths) == {"/robots.txt", "/", "/sitemap.xml", "/refresh"}


async def test_a_crawl_delay_spaces_the_requests():
    routes = {"/robots.txt": robots("User-agent: *\nCrawl-delay: 0.2"), "/": page("Home", "/a", "/b")}
    with Loopback(routes | {"/a": page("A"), "/b": page("B")}) as site:
        await crawl(site.url)
    assert site.requests[-1].at - site.requests[0].at >= 0.6


async def test_the_sitemap_leads_to_unlinked_pages_and_dead_links_are_named():
    with Loopback({"/": page("Home", "/gone"), "/orphan": page("Dredging")}) as site:
        site.routes["/sitemap.xml"] = f"<urlset><url><loc>{site.url}/orphan</loc></url></urlset>"
        result = await crawl(site.url)
    assert "Dredging" in text_of(result)
    assert [failure.name for failure in result.failures] == [f"{site.url}/gone"]


async def test_a_private_site_is_refused():
    with Loopback({"/": page("Home")}) as site:
        result = await crawl(site.url, allow_private_hosts=False)
    assert site.connections == 0
    assert "FOOTNOTE_ALLOW_PRIVATE_HOSTS" in result.failures[0].reason
