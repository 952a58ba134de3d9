import gzip
import io
from datetime import date
from itertools import repeat

import pytest
from reportlab.pdfgen.canvas import Canvas

from core.schemas.errors import SourceFailed
from core.settings import Settings
from core.sources import browser
from core.sources.http import addresses, client
from core.sources.web import Web
from tests.servers.loopback import Loopback, Reply, html_page, redirect
from tests.servers.search import Article

pytestmark = pytest.mark.anyio
PROSE = "The harbour handled 4.2 million tonnes of cargo in 2024, which was more than in any earlier year."
ARTICLE = Article("Harbour traffic", PROSE, "2025-02-03", "Quay News").html()


async def read(url, **changes):
    async with Web(Settings(**{"allow_private_hosts": True, "retry_seconds": 0, **changes})) as web:
        return await web.read(url)


async def served(route, **changes):
    with Loopback({"/download": route}) as server:
        return await read(f"{server.url}/download?id=1", **changes)


def text_of(reading):
    return " ".join(block.text for block in reading.blocks)


@pytest.fixture
def public_site(monkeypatch):
    """A loopback server that passes for a public host. All other names resolve as private."""

    async def resolve(host):
        return ["127.0.0.1"]

    async def public_addresses(host):
        return ["127.0.0.1"] if host == "public.test" else await addresses.public_addresses(host)

    monkeypatch.setattr(addresses, "resolve", resolve)
    monkeypatch.setattr(client, "public_addresses", public_addresses)
    with Loopback() as server:
        server.url = f"http://public.test:{server.port}"
        yield server


async def test_a_page_has_its_text_title_publisher_and_dates():
    reading = await served(ARTICLE)
    source = reading.source
    assert PROSE in text_of(reading)
    assert (source.title, source.publisher) == ("Harbour traffic", "Quay News")
    assert source.published == date(2025, 2, 3) <= source.retrieved.date()


@pytest.mark.parametrize("label", ["application/octet-stream", "text/html"])
async def test_a_pdf_is_known_by_its_content(label):
    canvas = Canvas(content := io.BytesIO())
    canvas.drawString(30, 700, PROSE)
    canvas.save()
    (block,) = (await served(Reply(content.getvalue(), content_type=label))).blocks
    assert (block.text, block.page) == (PROSE, 1)


async def test_html_is_known_by_its_content_and_csv_by_its_label():
    assert (await served(Reply(ARTICLE, content_type="application/pdf"))).source.title == "Harbour traffic"
    (table,) = (await served(Reply("Port,Tonnes\nHull,4\nLeith,2\n", content_type="text/csv"))).tables
    assert table.rows == (("Hull", 4), ("Leith", 2))


async def test_the_character_set_of_the_reply_is_used():
    page = html_page("Порт", "<p>Порт принял груз.</p>").encode("cp1251")
    assert "принял" in text_of(await served(Reply(page, content_type="text/html; charset=windows-1251")))


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (html_page("Just a moment...", "<p>Checking your browser.</p>"), "block notice"),
        (html_page("Quay News", "<p>Please verify you are a human.</p>"), "block notice"),
        (html_page("Quay News", "<p>Subscribe to continue reading.</p>"), "login or a paywall"),
        (html_page("Members", '<form>Name <input type="password"></form>'), "login or a paywall"),
        (html_page("404 Not Found | Quay News", "<p>Try the home page.</p>"), "error page"),
        (Reply("Access denied", content_type="text/plain"), "block notice"),
        (Reply(ARTICLE, 404), "does not exist"),
        (Reply(ARTICLE, 429), "throttling"),
        ("", "no text"),
        (redirect("/download"), "loop"),
        (redirect("mailto:desk@example.com"), "http|malformed"),
        (Reply("<p>", headers={"Content-Encoding": "gzip"}), "malformed"),
    ],
)
async def test_what_is_not_the_content_is_a_failed_fetch(route, cause):
    with pytest.raises(SourceFailed, match=cause):
        await served(route)


async def test_an_article_about_block_notices_is_evidence():
    assert PROSE in text_of(await served(Article("Access denied: how ports say no", f"{PROSE * 9}").html()))


@pytest.mark.parametrize(
    "reply",
    [
        Reply(repeat(b"<p>more</p>" * 999)),
        Reply(gzip.compress(b" " * 3_000_000), headers={"Content-Encoding": "gzip"}),
    ],
)
async def test_an_endless_or_inflating_page_stops_at_the_size_limit(monkeypatch, reply):
    monkeypatch.setattr(client, "MAX_TEXT_BYTES", client.MB)
    with pytest.raises(SourceFailed, match="limit of 1 MB"):
        await served(reply)


async def test_a_silent_page_is_given_up():
    with pytest.raises(SourceFailed, match=r"within 0\.1 s"):
        await served(Reply(ARTICLE, delay=60), fetch_seconds=0.1)


async def test_a_dead_server_is_named():
    with Loopback() as server:
        pass
    with pytest.raises(SourceFailed, match="could not be reached"):
        await read(server.url)


async def test_only_web_addresses_are_read(tmp_path):
    with pytest.raises(SourceFailed, match="not a web address"):
        await read((tmp_path / "notes.txt").as_uri())


async def test_a_run_fetches_an_address_once():
    with Loopback({"/": ARTICLE}) as server:
        async with Web(Settings(allow_private_hosts=True)) as web:
            assert await web.read(server.url) == await web.read(f"{server.url}#top")
    assert server.paths == ["/"]


@pytest.mark.parametrize("path", ["/redirect", "/refresh", "/renamed"])
async def test_a_public_page_cannot_lead_to_a_private_one(public_site, path):
    with Loopback({"/": ARTICLE}) as private:
        public_site.routes |= {
            "/redirect": redirect(private.url),
            "/refresh": html_page("", "", f'<meta http-equiv="refresh" content="0; url={private.url}">'),
            "/renamed": redirect(f"http://intranet.test:{private.port}"),
        }
        with pytest.raises(SourceFailed, match="private or loopback"):
            await read(public_site.url + path, allow_private_hosts=False)
    assert (public_site.paths, private.connections) == ([path], 0)


async def test_a_drawn_page_is_read_and_its_scripts_reach_nothing_private(public_site, chromium):
    with Loopback({"/": ARTICLE}) as private:
        script = f"""fetch('{private.url}'); fetch('/redirect'); new WebSocket('ws://127.0.0.1:{private.port}');
            navigator.sendBeacon('{private.url}'); document.getElementById('app').innerText = '{PROSE}'"""
        body = f'<div id="app"></div><img src="{private.url}"><iframe src="{private.url}"></iframe>'
        public_site.routes |= {
            "/": html_page("App", f"{body}<script>{script}</script>"),
            "/redirect": redirect(private.url),
        }
        reading = await read(public_site.url, allow_private_hosts=False, chromium=chromium, fetch_seconds=60)
    assert PROSE in text_of(reading)
    assert "/redirect" in public_site.paths
    assert private.connections == 0


async def test_without_the_browser_a_drawn_page_says_what_to_install(monkeypatch):
    monkeypatch.setattr(browser, "installed", lambda: False)
    with pytest.raises(SourceFailed, match="browser extra"):
        await served(html_page("App", '<div id="app"></div><script src="/app.js"></script>'))
