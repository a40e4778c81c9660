"""Which papers a run takes from arXiv."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice

from multivac_ops.errors import MultivacError
from multivac_ops.reading.identity import ARXIV
from multivac_ops.sources.arxiv import bulk, oai
from multivac_ops.sources.arxiv.connection import Connection
from multivac_ops.sources.arxiv.record import ArxivRecord
from multivac_ops.sources.arxiv.search import look_up, search
from multivac_ops.sources.inputs import Input
from multivac_ops.store.manifests import now

FIRST_DAY = date(1991, 8, 1)
# OAI-PMH refuses earlier dates.
FIRST_DATESTAMP = date(2007, 5, 23)
# About one page of a category's changes.
DAYS_PER_PAGE = 120


@dataclass(frozen=True)
class Selection:
    """Papers by id, or else by time of submission and a query. Without a query, the configured categories and
    keywords choose."""

    ids: list[str] = field(default_factory=list)
    query: str | None = None
    since: datetime | None = None
    until: datetime | None = None  # not included
    limit: int | None = None  # only so many of the newest
    bulk: bool = False

    def __post_init__(self) -> None:
        if self.ids and (self.query or self.since or self.until or self.limit):
            raise MultivacError("Give either ids, or a query, dates and a limit, not both.")
        if self.since and self.since >= (self.until or now()):
            raise MultivacError("The first day is after the last, or in the future.")
        for paper in self.ids:
            if not ARXIV.fullmatch(paper):
                raise MultivacError(f"{paper!r} is not an arXiv id, such as 2001.00001 or q-bio/0401001.")


def span(first: date | None, last: date | None) -> tuple[datetime | None, datetime | None]:
    """Whole days in UTC, both included."""
    after = last and last + timedelta(days=1)
    since, until = (datetime.combine(day, time(), UTC) if day else None for day in (first, after))
    return since, until


def selected(connection: Connection, selection: Selection) -> Iterator[Input]:
    settings = connection.settings
    if selection.ids:
        # Always the latest version: an older one may since have been corrected or withdrawn.
        ids = list(dict.fromkeys(match["id"] for match in map(ARXIV.fullmatch, selection.ids) if match))
        records = list(look_up(connection, ids))
        for missing in sorted(set(ids) - {record.id for record in records}):
            yield Input(f"https://arxiv.org/abs/{missing}", problem="arXiv has no paper with this id")
    else:
        query = selection.query or " OR ".join(f"cat:{category}" for category in settings.categories)
        since = selection.since or datetime.combine(FIRST_DAY, time(), UTC)
        # Without an end, the window is the same all day, and so is a rerun's.
        until = selection.until or datetime.combine(now().date() + timedelta(days=1), time(), UTC)
        found = search(connection, query, since.astimezone(UTC), until.astimezone(UTC))
        records = list(
            islice((record for record in found if selection.query or record.is_relevant(settings)), selection.limit)
        )
        records = records if selection.query else _described_at_once(connection, records)
    yield from map(as_input, bulk.with_tars(settings, records) if selection.bulk and records else records)


def changed(connection: Connection, since: date, until: date, known: Container[str]) -> Iterator[Input]:
    """A paper that the corpus has is followed whatever it now says: a withdrawal often replaces the abstract."""
    for record in oai.changed(connection, since, until):
        if record.id in known or (record.title and record.is_relevant(connection.settings)):
            yield as_input(record)


def as_input(record: ArxivRecord) -> Input:
    return Input(
        record.url,
        record.name,
        "arxiv",
        record.model_dump_json().encode(),
        known_as=record.digest,
        group=record.tar.key if record.tar else None,
    )


def _described_at_once(connection: Connection, records: list[ArxivRecord]) -> list[ArxivRecord]:
    """A licence costs a request for each paper, unless listing all that has changed since takes fewer."""
    since = max(FIRST_DATESTAMP, min((record.submitted for record in records if record.submitted), default=date.max))
    pages = len(connection.settings.categories) * (1 + (now().date() - since).days / DAYS_PER_PAGE)
    if not records or pages >= len(records):
        return records
    described = {record.id: record for record in oai.changed(connection, since)}
    return [described.get(record.id, record) for record in records]
