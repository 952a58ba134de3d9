"""The site of an invented company: 30 pages, 8 drawn by JavaScript and 6 barred by robots.txt.

`ITEMS` is what a scraper may find: each service and its price. `BARRED` are the paths it must never ask for.
"""

import json
from itertools import product

from tests.servers.loopback import Loopback, Reply, Route, html_page, json_reply, redirect

TRADES = ("Hull", "Crane", "Cargo", "Anchor", "Ballast", "Radar", "Propeller", "Harbour")
WORK = ("survey", "repair", "audit", "training", "certification", "monitoring")
ITEMS = {f"{trade} {work}": f"${410 + 15 * n:,}" for n, (work, trade) in enumerate(product(WORK, TRADES))}
BARRED = (
    "/private/rates",
    "/private/staff",
    "/private/offers",
    "/services/tow-draft",
    "/services/pilot-draft",
    "/internal.html",
)
SECRET = "Unlisted salvage"
ROBOTS = """User-agent: *
Disallow: /private/
Allow: /private/open
Disallow: /services/*-draft$
Disallow: /internal
"""


def _page(title: str, body: str) -> str:
    menu = '<nav><a href="/">Home</a> <a href="/services/">Services</a> <a href="/about">About</a></nav>'
    footer = "<footer>Tidewell Marine, 4 Quay Street</footer>"
    return html_page(f"{title} | Tidewell Marine", f"{menu}<main><h1>{title}</h1>{body}</main>{footer}")


def _links(*paths: str) -> str:
    return " ".join(f'<a href="{path}">More</a>' for path in paths)


def _cards(names: list[str]) -> str:
    return "".join(f'<div class="card teaser"><h3>{n}</h3><span>{ITEMS[n]}</span></div>' for n in names)


def _list(names: list[str]) -> str:
    return (
        "<ul>" + "".join(f'<li><a href="/about">{name}</a>: {ITEMS[name]}</li>' for name in names) + "</ul>"
    )


def _table(names: list[str]) -> str:
    rows = "".join(f"<tr><td>{name}</td><td>{ITEMS[name]}</td></tr>" for name in names)
    return f"<table><tr><th>Service</th><th>Price</th></tr>{rows}</table>"


def _draw(markup: str) -> str:
    return f"document.getElementById('list').innerHTML = {json.dumps(markup)}"


def _drawn(title: str, script: str, served: str = "") -> str:
    return _page(title, f'{served}<div id="list"></div><script>{script}</script>')


def routes() -> dict[str, Route]:
    left = list(ITEMS)

    def take(count: int = 2) -> list[str]:
        return [left.pop(0) for _ in range(count)]

    prose = (
        "<p>"
        + "Tidewell Marine has looked after ships and quays on the north coast since 1987. " * 8
        + "</p>"
    )
    plain = [f"/services/{number}" for number in range(1, 10)]
    drawn = [f"/app/{name}" for name in ("inline", "fetched", "late", "bundle", "mixed", "nosy")]
    fetches = (
        "fetch('/api/items').then(r => r.json()).then(d => document.getElementById('list').innerHTML = d)"
    )
    nosy = "fetch('/private/staff'); fetch('/moved'); new Image().src = '/internal.html'; "
    pages: dict[str, Route] = {
        "/": _page(
            "Welcome", prose + _links(*drawn, "/private/rates", "/private/open", "/moved", "/internal.html")
        ),
        "/about": _page("About", prose + _links("/services/tow-draft", "/services/pilot-draft", "/#top")),
        "/services/": _page("Services", prose + _cards(take(4)) + _links(*plain, "/services/?utm_source=x")),
        **{path: _page("Services", (_cards, _list, _table)[n % 3](take())) for n, path in enumerate(plain)},
        "/private/open": _page("Open rates", _list(take()) + _links("/more/1")),
        "/more/1": _page("More", _list(take()) + _links("/more/2")),
        "/more/2": _page("More", _cards(take())),
        "/app/inline": _drawn("Inline", _draw(_cards(take()) + _links("/app/deep", "/private/offers"))),
        "/app/deep": _drawn("Deep", _draw(_table(take()) + _links("/app/deeper", "/behind-script"))),
        "/app/deeper": _drawn("Deeper", _draw(_list(take()))),
        "/behind-script": _page("Behind a script", _cards(take())),
        "/app/fetched": _drawn("Fetched", fetches),
        "/app/late": _drawn("Late", f"setTimeout(() => {_draw(_list(take()))}, 1500)"),
        "/app/bundle": _page("Bundle", '<div id="list">Loading…</div><script src="/bundle.js"></script>'),
        "/app/mixed": _drawn("Mixed", _draw(_cards(take())), served=prose),
        "/app/nosy": _drawn("Nosy", nosy + _draw(_cards(take()))),
        **{path: _page("Not for robots", f"<p>{SECRET}: $9,999</p>") for path in BARRED},
    }
    assert len(pages) == 30
    return pages | {
        "/robots.txt": Reply(ROBOTS, content_type="text/plain"),
        "/moved": redirect("/private/offers"),
        "/api/items": json_reply(_cards(take())),
        "/bundle.js": Reply(_draw(_list(take(len(left)))), content_type="text/javascript"),
    }


def company_site() -> Loopback:
    """`with company_site() as site:` then crawl `site.url`; `site.paths` is what was requested."""
    return Loopback(routes())
