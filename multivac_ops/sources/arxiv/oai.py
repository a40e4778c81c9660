"""OAI-PMH, which lists papers by the day on which they last changed."""

import re
from datetime import date
from email.utils import parsedate_to_datetime
from urllib.parse import urlencode

from lxml import etree

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.sources.arxiv.connection import BadReplyError, Connection, EmptyPageError, Reply
from multivac_ops.sources.arxiv.record import ArxivRecord, first_doi

OAI = "{http://www.openarchives.org/OAI/2.0/}"
RAW = "{http://arxiv.org/OAI/arXivRaw/}"
NOTHING = {"noRecordsMatch", "idDoesNotExist"}
# Every other archive is in the group "physics".
OWN_GROUPS = {"cs", "econ", "eess", "math", "q-bio", "q-fin", "stat"}
RESTARTS = 8
# A deleted record has no versions, and must outrank them all.
DELETED_VERSION = 9999


class _TokenExpiredError(Exception):
    pass


def changed(connection: Connection, since: date, until: date | None = None) -> list[ArxivRecord]:
    """The papers in the configured categories that changed on these days, both included."""
    days = {"from": since.isoformat()} | ({"until": until.isoformat()} if until else {})
    found: dict[str, ArxivRecord] = {}
    for category in connection.settings.categories:
        found |= _list(connection, {"metadataPrefix": "arXivRaw", "set": set_of(category)} | days)
    return list(found.values())


def describe(connection: Connection, paper: str) -> ArxivRecord | None:
    records, _ = _ask(connection, "GetRecord", {"metadataPrefix": "arXivRaw", "identifier": f"oai:arXiv.org:{paper}"})
    return records[0] if records else None


def set_of(category: str) -> str:
    archive = category.partition(".")[0]
    return f"{archive if archive in OWN_GROUPS else 'physics'}:{category.replace('.', ':')}"


def _list(connection: Connection, query: dict[str, str]) -> dict[str, ArxivRecord]:
    for _ in range(RESTARTS):
        try:
            records, token = _ask(connection, "ListRecords", query)
            while token:
                more, token = _ask(connection, "ListRecords", {"resumptionToken": token})
                records += more
            return {record.id: record for record in records}
        except _TokenExpiredError:
            continue  # tokens end at midnight, and the list cannot be taken up in its middle
    raise UnavailableError(f"arXiv's resumption token expired {RESTARTS} times in one listing.")


def _ask(connection: Connection, verb: str, query: dict[str, str]) -> tuple[list[ArxivRecord], str | None]:
    def accept(reply: Reply) -> tuple[list[ArxivRecord], str | None]:
        root = reply.xml()
        if (error := root.find(f"{OAI}error")) is not None:
            code = error.get("code")
            # A token promises more records, so "none" means that it has gone stale.
            if code == "badResumptionToken" or (code in NOTHING and "resumptionToken" in query):
                raise _TokenExpiredError
            if code in NOTHING:
                return [], None
            raise MultivacError(f"arXiv refused {urlencode(query, safe=':')}: {' '.join((error.text or '').split())}")
        if not (records := root.findall(f"{OAI}{verb}/{OAI}record")):
            raise EmptyPageError("an empty page")
        return list(map(_record, records)), root.findtext(f"{OAI}{verb}/{OAI}resumptionToken", "").strip()

    return connection.get(f"{connection.settings.arxiv_oai_url}?{urlencode({'verb': verb} | query)}", accept)


def _record(element: etree._Element) -> ArxivRecord:
    paper = element.findtext(f"{OAI}header/{OAI}identifier", "").strip().removeprefix("oai:arXiv.org:")
    if element.find(f"{OAI}header[@status='deleted']") is not None:
        return ArxivRecord(id=paper, version=DELETED_VERSION, withdrawn=True, described=True)
    raw = element.find(f"{OAI}metadata/{RAW}arXivRaw")
    if raw is None or not (versions := raw.findall(f"{RAW}version")):
        raise BadReplyError(f"the record of {paper} has no versions")

    def text(name: str, parent: etree._Element = raw) -> str:
        return " ".join(parent.findtext(RAW + name, "").split())

    versions.sort(key=_number)
    authors = re.split(r",? and |,", re.sub(r"\([^()]*\)", "", re.sub(r"\(\d+\)", "", text("authors"))))
    return ArxivRecord(
        id=paper,
        version=_number(versions[-1]),
        title=text("title"),
        abstract=text("abstract"),
        authors=[name.strip() for name in authors if name.strip()],
        doi=first_doi(text("doi")),
        submitted=parsedate_to_datetime(text("date", versions[0])).date(),
        updated=parsedate_to_datetime(text("date", versions[-1])),
        licence=text("license") or None,
        withdrawn="I" in text("source_type", versions[-1]),
        described=True,
    )


def _number(version: etree._Element) -> int:
    return int(version.get("version", "v1").removeprefix("v"))
