"""The search API, through the `arxiv` package. It lists papers by the time of their first submission."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import parse_qs, urlsplit

import arxiv

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.sources.arxiv.connection import BadReplyError, Connection, EmptyPageError, Reply
from multivac_ops.sources.arxiv.record import ArxivRecord, first_doi

ATOM = "{http://www.w3.org/2005/Atom}"
TOTAL = "{http://a9.com/-/spec/opensearch/1.1/}totalResults"
MINUTE = timedelta(minutes=1)
PAGE_SIZE = 500
# The API refuses to page past 30,000 results, and is unreliable well before that.
MOST_RESULTS = 10_000
IDS_PER_REQUEST = 100
PASSES = 6
# An empty page may also report a total of none, so "none" is believed only when it has come this many times running.
CONFIRMATIONS = 4


class _Pages:
    """Stands in for the package's HTTP session, which has no timeout, backoff or shared rate, and hides the total."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.total = 0
        self._nones = 0

    def get(self, url: str, **_: Any) -> Reply:
        self._nones = 0
        start = int(parse_qs(urlsplit(url).query)["start"][0])
        return self.connection.get(url, lambda reply: self._checked(reply, start))

    def _checked(self, reply: Reply, start: int) -> Reply:
        feed = reply.xml(400)
        entries = feed.findall(f"{ATOM}entry")
        if entries and "/api/errors" in entries[0].findtext(f"{ATOM}id", ""):
            raise MultivacError(f"arXiv refused the search: {entries[0].findtext(f'{ATOM}summary')}")
        total = feed.findtext(TOTAL, "").strip()
        if not total.isdigit():
            raise BadReplyError("a page without a total")
        self._nones += not entries
        if not entries and (start or int(total) or self._nones < CONFIRMATIONS):
            raise EmptyPageError("an empty page")
        self.total = int(total)
        return reply


def search(connection: Connection, query: str, since: datetime, until: datetime) -> Iterator[ArxivRecord]:
    """Every paper submitted from `since` up to the minute before `until`, newest first."""
    window = f"({query}) AND submittedDate:[{since:%Y%m%d%H%M} TO {until - MINUTE:%Y%m%d%H%M}]"
    minutes = (until - since) // MINUTE
    try:
        yield from _all_of(
            connection, arxiv.Search(window, max_results=None, sort_by=arxiv.SortCriterion.SubmittedDate)
        )
    except _TooManyError:
        if minutes < 2:
            raise MultivacError(f"More than {MOST_RESULTS:,} papers match in one minute. Narrow the query.") from None
        middle = since + minutes // 2 * MINUTE
        yield from search(connection, query, middle, until)
        yield from search(connection, query, since, middle)


def look_up(connection: Connection, ids: list[str]) -> Iterator[ArxivRecord]:
    """An id that arXiv does not know gives nothing."""
    for first in range(0, len(ids), IDS_PER_REQUEST):
        yield from _all_of(connection, arxiv.Search(id_list=ids[first : first + IDS_PER_REQUEST], max_results=None))


class _TooManyError(Exception):
    pass


def _all_of(connection: Connection, wanted: arxiv.Search) -> Iterator[ArxivRecord]:
    """Short pages may leave out any of their papers, so the listing is repeated until the total is reached."""
    pages = _Pages(connection)
    client = arxiv.Client(PAGE_SIZE, delay_seconds=0, num_retries=0)
    client.query_url_format = f"{connection.settings.arxiv_url}/api/query?{{}}"
    client._session = pages
    seen: set[str] = set()
    total = 0
    for _ in range(PASSES):
        for result in client.results(wanted):
            if pages.total > MOST_RESULTS:
                raise _TooManyError
            if (record := _record(result)).id not in seen:
                seen.add(record.id)
                yield record
        total = max(total, pages.total)
        if len(seen) >= total:
            return
    raise UnavailableError(f"arXiv reports {total} papers, but listed only {len(seen)} in {PASSES} passes.")


def _record(result: arxiv.Result) -> ArxivRecord:
    paper, _, version = result.get_short_id().rpartition("v")
    return ArxivRecord(
        id=paper,
        version=int(version),
        title=result.title.strip(),
        abstract=" ".join(result.summary.split()),
        authors=[author.name for author in result.authors],
        doi=first_doi(result.doi),
        submitted=result.published.date(),
        updated=result.updated,
    )
