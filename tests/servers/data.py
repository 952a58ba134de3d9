"""SEC EDGAR, the World Bank and Open-Meteo on loopback. The companies and all figures are invented."""

from datetime import date, timedelta

from tests.servers.loopback import Loopback, Reply, html_page, json_reply

COMPANIES = [
    (101, "ALDR", "ALDER ROBOTICS CORP /DE/"),
    (101, "ALDR-B", "ALDER ROBOTICS CORP /DE/"),
    (102, "ALDER", "Aldebaran Mining Inc."),
    (103, "BJRK", "Bjork Systemes SA"),
    (104, "CDRB", "Cedar Bank Inc"),
    (105, "CDRF", "Cedar Foods & Co."),
]


def fact(start, end, val, filed, form="10-K"):
    """As at the SEC, `fy` is the year of the filing that repeats a figure."""
    period = {"start": start, "end": end} if start else {"end": end}
    filing = {"accn": "0000000101-00-000001", "fy": int(filed[:4]) - 1, "fp": "FY", "form": form}
    return period | filing | {"val": val, "filed": filed}


def concept(label, *facts, unit="USD"):
    return {"label": label, "units": {unit: list(facts)}}


Y22, Y23, Y24 = ("2022-01-02", "2023-01-01"), ("2023-01-02", "2023-12-31"), ("2024-01-01", "2024-12-29")
ALDER = {
    "SalesRevenueNet": concept("Sales Revenue, Net", fact(*Y22, 290_000_000, "2023-02-20")),
    "Revenues": concept(
        "Revenues",
        fact(*Y23, 355_000_000, "2024-02-20"),
        fact(*Y23, 351_000_000, "2025-02-20"),
        fact(*Y24, 412_600_000, "2025-02-20"),
        fact("2024-04-01", "2024-06-30", 101_000_000, "2024-08-01", "10-Q"),
        fact("2024-01-01", "2024-06-30", 196_000_000, "2024-08-01", "10-Q"),
        fact("2023-07-01", "2024-06-30", 380_000_000, "2024-08-01", "10-Q"),
    ),
    "NetIncomeLoss": concept(
        "Net Income (Loss)",
        fact(*Y24, -18_200_000, "2025-02-20"),
        fact(*Y24, -18, "2025-04-01", "DEF 14A"),
    ),
    "EarningsPerShareDiluted": concept(None, fact(*Y24, -0.42, "2025-02-20"), unit="USD/shares"),
    "Assets": concept(
        "Assets",
        fact(None, "2024-06-30", 880_000_000, "2024-08-01", "10-Q"),
        fact(None, Y24[1], 910_000_000, "2025-02-20"),
    ),
    "Goodwill": concept("Goodwill", fact(None, Y24[1], 55_000_000, "2025-02-20")),
}
BJORK = {"Revenue": concept("Revenue", fact(*Y24, 275_000_000, "2025-03-10", "20-F"), unit="EUR")}
FACTS = {101: {"us-gaap": ALDER}, 102: {}, 103: {"ifrs-full": BJORK}}
DOCUMENTS = [
    (101, "0000000101-24-000007", "annual-2023.htm", "10-K", "10-K", "2024-02-20", "Alder Robotics leasing"),
    (101, "0000000101-25-000009", "ex21.htm", "10-K", "EX-21", "2025-02-20", "Alder Robotics subsidiaries"),
    (101, "0000000101-25-000009", "annual-2024.htm", "10-K", "10-K", "2025-02-20", "Alder Robotics tariffs"),
    (104, "0000000104-25-000001", "bank.htm", "10-K", "10-K", "2025-03-01", "Alder Robotics loan, tariffs"),
]
# Alder's filings as (days ago, form, items, exhibit). The last two are on a page of older filings.
FILED = [
    (20, "8-K", "2.02,9.01", "EX-99.1"),
    (25, "10-Q", "", None),
    (60, "8-K", "5.02", "EX-99.1"),
    (100, "10-K/A", "", None),
    (110, "8-K", "2.02", None),
    (120, "10-K", "", None),
    (485, "10-K", "", None),
    (850, "10-K", "", None),
]

COUNTRIES = {
    "ESP": ("ES", "Spain"),
    "NER": ("NE", "Niger"),
    "KOR": ("KR", "Korea, Rep."),
    "JPN": ("JP", "Japan"),
    "EMU": ("XC", "Euro area"),
}
INDICATORS = {
    "NY.GDP.MKTP.CD": (
        "GDP (current US$)",
        {"ESP": {2021: 1.4e12, 2022: 1.45e12, 2023: 1.6e12}, "KOR": {2022: 1.7e12}},
    ),
    "PA.NUS.FCRF": (
        "Official exchange rate (LCU per US$, period average)",
        {"EMU": {2022: 0.95, 2023: 0.925}, "JPN": {2022: 131.5, 2023: 140.5}},
    ),
}

PLACES = [
    ("Madrid", 40.4, -3.7, "Madrid", "Spain", "ES"),
    ("Madrid", 41.9, -93.8, "Iowa", "United States", "US"),
]
ARCHIVE_LAG = 5


class DataServices(Loopback):
    """`page_size` caps the World Bank's `per_page`, so that a test can make it page."""

    def __init__(self, page_size=1000):
        super().__init__()
        self.page_size = page_size

    def settings(self):
        names = "sec sec_data sec_search world_bank geocoding forecast weather_archive"
        urls = {f"{name}_url": self.url for name in names.split()}
        return urls | {"web": True, "contact": "Test test@example.com", "retry_seconds": 0}

    def answer(self, request):
        if request.path.startswith("/v2/country/"):
            self.routes.setdefault(request.path, self.world_bank)
        elif request.path.startswith("/v1/"):
            self.routes.setdefault(request.path, geocode if request.path == "/v1/search" else weather)
        else:
            self.routes.setdefault(request.path, edgar)
        return super().answer(request)

    def world_bank(self, request):
        _, _, _, countries, _, code = request.path.split("/")
        countries, query = countries.upper().split(";"), request.query
        if query.get("format") != "json":
            return Reply("<wb:data/>", content_type="text/xml")
        if code not in INDICATORS or not set(countries) <= set(COUNTRIES):
            reason = "The provided parameter value is not valid"
            return json_reply([{"message": [{"id": "120", "key": "Invalid value", "value": reason}]}])
        title, values = INDICATORS[code]
        first, last = map(int, query.get("date", "1960:2024").split(":"))
        rows = []
        for country in countries:
            known = values.get(country, {})
            years = range(min(last, 2024), first - 1, -1)
            if "mrnev" in query:
                years = sorted(known, reverse=True)[: int(query["mrnev"])]
            about = {
                "indicator": {"id": code, "value": title},
                "country": dict(zip(("id", "value"), COUNTRIES[country], strict=True)),
                "countryiso3code": country,
            }
            rows += [about | {"date": str(year), "value": known.get(year)} for year in years]
        size, page = min(int(query.get("per_page", 50)), self.page_size), int(query.get("page", 1))
        paging = {"page": page, "pages": -(-len(rows) // size), "total": len(rows)}
        return json_reply([paging, rows[(page - 1) * size : page * size] or None])


def edgar(request):
    if "@" not in request.headers.get("User-Agent", ""):
        return Reply("Your Request Originates from an Undeclared Automated Tool", 403)
    if request.path == "/files/company_tickers.json":
        keys = ("cik_str", "ticker", "title")
        return json_reply({str(n): dict(zip(keys, row, strict=True)) for n, row in enumerate(COMPANIES)})
    if request.path == "/LATEST/search-index":
        return full_text_search(request.query)
    if reply := submissions(request.path) or filed_document(request.path):
        return reply
    for cik, facts in FACTS.items():
        if request.path == f"/api/xbrl/companyfacts/CIK{cik:010}.json":
            return json_reply({"cik": cik, "facts": facts})
    for cik, accession, file, *_, text in DOCUMENTS:
        if request.path == f"/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{file}":
            return Reply(html_page(file, f"<p>{f'This filing speaks of {text}. ' * 20}</p>"))
    return Reply("<Error><Code>NoSuchKey</Code></Error>", 404, "application/xml")


def submissions(path):
    def columns(filings):
        days = [date.today() - timedelta(ago) for ago, *_ in filings]
        return {
            "accessionNumber": [f"0000000101-99-{ago:06}" for ago, *_ in filings],
            "filingDate": list(map(str, days)),
            "reportDate": [str(day - timedelta(40)) if n != 2 else "" for n, day in enumerate(days)],
            "form": [form for _, form, *_ in filings],
            "items": [items for *_, items, _ in filings],
            "primaryDocument": ["main.htm"] * len(filings),
        }

    older = {"name": "CIK0000000101-submissions-001.json", "filingTo": columns(FILED[-2:])["filingDate"][0]}
    if path == "/submissions/CIK0000000101.json":
        return json_reply({"filings": {"recent": columns(FILED[:-2]), "files": [older]}})
    if path == "/submissions/CIK0000000104.json":
        return json_reply({"filings": {"recent": columns([]), "files": []}})
    return json_reply(columns(FILED[-2:])) if path == f"/submissions/{older['name']}" else None


def filed_document(path):
    folder, _, file = path.rpartition("/")
    for ago, form, _, exhibit in FILED:
        if folder != f"/Archives/edgar/data/101/000000010199{ago:06}":
            continue
        if file == f"0000000101-99-{ago:06}-index.htm":
            parts = [(form, f"/ix?doc={folder}/main.htm"), *[(exhibit, f"{folder}/ex.htm")] * bool(exhibit)]
            rows = "".join(
                f'<tr><td>1<td>{kind}<td><a href="{link}">file</a><td>{kind}<td>9' for kind, link in parts
            )
            return Reply(html_page("Filing Detail", f'<table summary="Document Format Files">{rows}</table>'))
        subject = {"main.htm": f"Form {form}", "ex.htm": "Alder Robotics reports results"}[file]
        text = f"Alder Robotics shipped {ago} welding robots in the period, and its backlog grew. " * 8
        return Reply(html_page(subject, f"<h1>{subject}</h1><p>{text}</p>"))
    return None


def full_text_search(query):
    """It ignores `ciks`, which the SEC does not document."""
    hits = [
        {
            "_id": f"{accession}:{file}",
            "_source": {"ciks": [f"{cik:010}"], "file_date": filed, "form": form, "file_type": kind},
        }
        for cik, accession, file, form, kind, filed, text in DOCUMENTS
        if query.get("forms", form) == form
        and query["startdt"] <= filed <= query["enddt"]
        and all(word in text.lower() for word in query["q"].lower().split())
    ]
    return json_reply({"hits": {"hits": hits}})


def geocode(request):
    keys = ("name", "latitude", "longitude", "admin1", "country", "country_code")
    name = request.query["name"].lower()
    found = [dict(zip(keys, place, strict=True)) for place in PLACES if place[0].lower() == name]
    return json_reply({"results": found} if found else {"generationtime_ms": 0.4})


def weather(request):
    """A day's maximum is its day of the month, its minimum 10 less, and it rains 0.5 mm a day."""
    query, today = request.query, date.today()
    if request.path == "/v1/archive":
        first, last = date.fromisoformat(query["start_date"]), date.fromisoformat(query["end_date"])
        known, valid = today - timedelta(ARCHIVE_LAG), date(1940, 1, 1) <= first <= last <= today
    else:
        first = today - timedelta(int(query.get("past_days", 0)))
        last = today + timedelta(int(query.get("forecast_days", 7)) - 1)
        known, valid = last, (last - today).days < 16
    if not valid or "timezone" not in query:
        return json_reply({"error": True, "reason": "Parameter is out of allowed range"}, 400)
    days = [first + timedelta(n) for n in range((last - first).days + 1)]
    series = {
        "temperature_2m_max": lambda day: day.day,
        "temperature_2m_min": lambda day: day.day - 10,
        "precipitation_sum": lambda day: 0.5,
    }
    daily = {
        name: [series[name](day) if day <= known else None for day in days]
        for name in query["daily"].split(",")
    }
    reply = {"daily": {"time": list(map(str, days)), **daily}}
    if "current" in query:
        temperature = 21.4 if query["latitude"] == "40.4" else -3
        reply["current"] = {"time": f"{today}T14:15", "interval": 900, "temperature_2m": temperature}
    return json_reply(reply)
