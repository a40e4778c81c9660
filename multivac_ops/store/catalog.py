"""The catalog has a row for each input ever taken in, and decides which ones are live and which are one study."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

# Of two inputs for one version of a paper, the fuller one is live. A withdrawal outranks them all.
WITHDRAWAL = "withdrawal"
FULLNESS = {"abstract": 0, "text": 1, "pdf": 2, "jats": 3, "latex": 4, WITHDRAWAL: 5}
# Shorter titles, such as "Supplementary material", are shared by unrelated papers.
MIN_TITLE_WORDS = 5
GLOBAL_ID = re.compile(r"doi:|PMC\d|\d{4}\.\d{4}|[a-z.A-Z-]+/\d{7}")
HASHED_ID = re.compile(r"@[0-9a-f]{12}$")


@dataclass(frozen=True)
class Entry:
    batch: str
    digest: str
    path: str = ""
    line: int | None = None
    run: int = 0  # the revision that last brought this input
    problem: str | None = None  # why it could not be read
    paper: str = ""
    version: int = 0
    format: str = ""
    title: str = ""
    doi: str | None = None
    fingerprints: str = ""  # of the abstract, separated by spaces
    status: str = ""  # live, superseded, withdrawn or quarantined
    reason: str | None = None
    study: str | None = None

    @property
    def title_key(self) -> str:
        return "".join(filter(str.isalnum, self.title.casefold()))

    @property
    def rank(self) -> tuple[int, int]:
        return self.version, FULLNESS[self.format]


def located(reason: str, line: int | None) -> str:
    return f"line {line}: {reason}" if line else reason


def settle(entries: list[Entry]) -> list[Entry]:
    """Give each entry its status, reason and study. The entries are in order of arrival."""
    live: dict[str, Entry] = {}
    reasons = {entry.digest: entry.problem for entry in entries if entry.problem}
    for entry in entries:
        if entry.problem:
            continue
        rival = live.get(entry.paper)
        if rival and _is_clash(rival, entry):
            # Dropping one silently would lose it. The one that is live already stays so.
            kept, lost = (entry, rival) if entry.status == "live" and rival.status != "live" else (rival, entry)
            live[entry.paper] = kept
            reasons[lost.digest] = (
                f"the id {entry.paper} is also the id of another paper, {kept.title!r} in {kept.path}"
            )
        elif not rival or entry.rank >= rival.rank:
            live[entry.paper] = entry
    latest = _without_edited(list(live.values()))
    studies = _studies([entry for entry in latest if entry.format != WITHDRAWAL])
    statuses = {entry.digest: "live" if entry.digest in studies else "withdrawn" for entry in latest}
    statuses |= dict.fromkeys(reasons, "quarantined")
    return [
        replace(
            entry,
            status=statuses.get(entry.digest, "superseded"),
            reason=reasons.get(entry.digest),
            study=studies.get(entry.digest),
        )
        for entry in entries
    ]


def _is_clash(first: Entry, second: Entry) -> bool:
    """Whether one id was given to two papers, not to two versions of one."""
    if first.rank != second.rank or HASHED_ID.search(first.paper):
        return False
    if first.run == second.run:
        return not _is_alike(first, second)
    # Two lists may each number their papers from 1.
    is_local = not GLOBAL_ID.match(first.paper) and first.path != second.path
    return is_local and bool(first.title and second.title) and not _is_alike(first, second)


def _is_alike(first: Entry, second: Entry) -> bool:
    """Their titles share most words, or their abstracts some sentences."""
    ours, theirs = (set(re.findall(r"\w+", entry.title.casefold())) for entry in (first, second))
    shared_abstract = set(first.fingerprints.split()).intersection(second.fingerprints.split())
    return len(ours & theirs) > max(len(ours), len(theirs)) / 2 or bool(shared_abstract)


def _without_edited(live: list[Entry]) -> list[Entry]:
    """An id made from a content hash changes with every edit, so the path has to show that it is one paper.

    A LaTeX source is edited in place. Other files, and lists, may also be overwritten by other papers.
    """
    places = defaultdict(list)
    for entry in live:
        if HASHED_ID.search(entry.paper) and (entry.line is None or entry.title_key):
            places[entry.path, entry.title_key if entry.line else ""].append(entry)
    edited = set()
    for entries in places.values():
        last = max(entries, key=lambda entry: entry.run)
        edited |= {
            entry.digest
            for entry in entries
            if entry.run < last.run
            and (entry.format == "latex" or not (entry.title and last.title) or _is_alike(entry, last))
        }
    return [entry for entry in live if entry.digest not in edited]


def _studies(live: list[Entry]) -> dict[str, str]:
    """Digest -> study. Documents linked by a DOI, a title or an abstract are a study, named by its first id."""
    sharing = defaultdict(list)
    for entry in live:
        for key in _study_keys(entry):
            sharing[key].append(entry)
    studies: dict[str, str] = {}
    for first in sorted(live, key=lambda entry: entry.paper):
        waiting = [first]
        while waiting:
            entry = waiting.pop()
            if entry.digest not in studies:
                studies[entry.digest] = first.paper
                waiting += [other for key in _study_keys(entry) for other in sharing.pop(key, [])]
    return studies


def _study_keys(entry: Entry) -> Iterator[str]:
    yield from entry.fingerprints.split()
    if entry.doi:
        yield entry.doi
    if len(entry.title.split()) >= MIN_TITLE_WORDS and entry.title_key:
        yield entry.title_key
