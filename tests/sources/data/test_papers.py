import pytest

from core.sources.data.papers import search_papers
from tests.servers.loopback import Reply, json_reply
from tests.servers.papers import AGEING, PaperServices, feed


@pytest.fixture
def services():
    with PaperServices() as server:
        yield server


def test_each_paper_is_one_source_and_a_retraction_marks_its_preprint_too(ask, services):
    readings, failures = ask(search_papers, 'Sodium OR "cells"')
    assert {reading.source.title: reading.source.credibility.rating for reading in readings} == {
        "Ageing of sodium cells": "high",
        "RETRACTED: Sodium Cells That Never Age": "low",
        "RETRACTED: Cold cells": "low",
        "A survey of sodium cells": "high",
        "Warm cells": "medium",
    }
    assert (readings[0].blocks[-1].text, readings[0].source.publisher) == (AGEING, "Journal of Cells")
    assert "retracted" in readings[1].source.caveats[0]
    assert services.asked("/api/query")[0].query["search_query"] == "all:sodium AND all:or AND all:cells"
    assert not failures


@pytest.mark.parametrize(
    ("path", "reply", "reason"),
    [
        ("/works", json_reply({"error": "Invalid", "message": "Bad key k-123"}, 401), "OPENALEX_API_KEY"),
        ("/api/query", Reply("<html>Maintenance</html>"), "arXiv answered in a form"),
        ("/api/query", feed(("http://arxiv.org/api/errors#x", "Error", "malformed", "")), "malformed"),
    ],
)
def test_one_service_failing_leaves_the_other(ask, services, path, reply, reason):
    services.fail(path, reply)
    readings, [failure] = ask(search_papers, "sodium", settings={"openalex_api_key": "k-123"})
    assert len(readings) == 3
    assert reason in failure.reason
    assert "k-123" not in failure.reason
