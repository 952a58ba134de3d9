"""OpenAlex and arXiv on loopback. The papers are invented."""

from tests.servers.loopback import Loopback, Reply, json_reply


def work(number, title, abstract, retracted=False):
    index = {}
    for place, word in enumerate(abstract.split()):
        index.setdefault(word, []).append(place)
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": f"https://doi.org/10.5555/{number}",
        "display_name": title,
        "publication_date": "2024-03-01",
        "is_retracted": retracted,
        "primary_location": {"landing_page_url": None, "source": {"display_name": "Journal of Cells"}},
        "abstract_inverted_index": index or None,
    }


def feed(*entries):
    """From (address, title, summary, comment)."""
    body = "".join(
        f"<entry><id>{address}</id><title>{title}</title><summary>\n {summary}</summary>"
        f"<published>2023-11-02T10:00:00Z</published><arxiv:comment>{comment}</arxiv:comment></entry>"
        for address, title, summary, comment in entries
    )
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"'
    text = f'<?xml version="1.0" encoding="UTF-8"?><feed {spaces}>{body}</feed>'
    return Reply(text, content_type="application/atom+xml")


AGEING = "The cells kept 91% of the capacity after 4,000 cycles."
WORKS = [
    work(1, "Ageing of sodium cells", AGEING),
    work(2, "Sodium cells that never age", "Sodium cells lost no capacity in 9,000 cycles.", retracted=True),
    work(3, "A survey of sodium cells", ""),
]
PREPRINTS = [
    ("http://arxiv.org/abs/2311.1v1", "Sodium Cells That Never Age", "No capacity was lost.", "9 pages"),
    (
        "http://arxiv.org/abs/2311.2v2",
        "Cold cells",
        "They work.",
        "This paper has been withdrawn by the author",
    ),
    ("http://arxiv.org/abs/2311.3v1", "Warm cells", "They work too.", "4 figures"),
]


class PaperServices(Loopback):
    def __init__(self):
        super().__init__({"/works": json_reply({"results": WORKS}), "/api/query": feed(*PREPRINTS)})

    def settings(self):
        return {"web": True, "openalex_url": self.url, "arxiv_url": self.url, "retry_seconds": 0}
