"""arXiv on loopback: the search API, OAI-PMH and downloads, in the shapes of its real replies, with faults on demand."""

import gzip
import re
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from random import Random
from urllib.parse import parse_qsl, urlencode, urlsplit
from xml.sax.saxutils import escape

from fpdf import FPDF

from tests.support import latex, tar

FAULTS = ("429", "503", "empty", "short", "token", "stall", "cut")
LICENCE = "http://creativecommons.org/licenses/by/4.0/"
PAGE = 4  # of either listing, so that a few papers already need several


@dataclass
class Paper:
    id: str
    submitted: datetime
    source: str | int = "tar"  # tar, gz, pdf, broken, or an HTTP status
    pdf: int = 200
    version: int = 1
    withdrawn: bool = False
    changed: date | None = None
    categories: str = "q-bio.PE"
    abstract: str = "An epidemic model."
    doi: str = ""

    @property
    def datestamp(self):
        return (self.changed or self.submitted.date()).isoformat()

    @property
    def sentence(self):
        return f"Masks reduce transmission in version {self.version} of {self.id.replace('.', '-')}."

    def as_pdf(self):
        pdf = FPDF()
        pdf.add_page()
        pdf.set_font("Times", size=11)
        pdf.text(20, 100, self.sentence)
        return bytes(pdf.output())

    def as_source(self):
        files = {"main.tex": latex(r"\input{body}"), "body.tex": self.sentence, "template.tex": latex("Lorem.")}
        return {
            "tar": lambda: tar(files),
            "gz": lambda: gzip.compress(latex(self.sentence).encode()),
            "pdf": self.as_pdf,
            "broken": lambda: tar({"figure.png": "x"}),
        }[self.source]()


@dataclass
class Request:
    path: str
    fault: str | None
    start: float
    end: float = 0
    pause: float = 0  # what Retry-After asked for


@dataclass
class StandIn:
    url: str = ""
    papers: list[Paper] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    script: list[str | None] = field(default_factory=list)  # the faults of the next requests
    fault_rate: float = 0
    canned: list[tuple[int, bytes]] = field(default_factory=list)  # replies to give before any others
    interval: float = 0.01
    timeout: float = 0.5
    random: Random = field(default_factory=lambda: Random(0))

    def settings(self):
        return {
            "arxiv_url": self.url,
            "arxiv_oai_url": f"{self.url}/oai",
            "arxiv_interval_seconds": self.interval,
            "arxiv_timeout_seconds": self.timeout,
        }

    def environment(self):
        return {f"MULTIVAC_{name.upper()}": str(value) for name, value in self.settings().items()}

    def too_soon(self):
        """Requests that came while another was open, within the interval after it, or before Retry-After."""
        ordered = sorted(self.requests, key=lambda request: request.start)
        return [b for a, b in pairwise(ordered) if b.start < (a.end or a.start) + max(self.interval, a.pause)]

    def faults(self):
        return Counter(request.fault for request in self.requests if request.fault)

    def downloads(self):
        return [request.path for request in self.requests if request.path.startswith(("/src", "/pdf"))]

    def next_fault(self, path):
        if self.script:
            return self.script.pop(0)
        fitting = [fault for fault in FAULTS if {"short": "/api/", "token": "resumptionToken"}.get(fault, "") in path]
        # The rarest so far, so that every kind comes up.
        return min(fitting, key=self.faults().__getitem__) if self.random.random() < self.fault_rate else None

    def reply(self, path, fault):
        if self.canned:
            return self.canned.pop(0)
        address = urlsplit(path)
        query = dict(parse_qsl(address.query))
        if address.path == "/api/query":
            return 200, self._search(query, fault).encode()
        if address.path == "/oai":
            return (
                200,
                f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{self._oai(query, fault)}</OAI-PMH>'.encode(),
            )
        kind, name = address.path[1:].split("/", 1)
        paper = next(paper for paper in self.papers if f"{paper.id}v{paper.version}" == name)
        status = paper.pdf if kind == "pdf" else paper.source if isinstance(paper.source, int) else 200
        if status != 200 or fault == "empty":
            return status, b""
        return 200, paper.as_pdf() if kind == "pdf" else paper.as_source()

    def _search(self, query, fault):
        if "id_list" in query:
            found = [paper for paper in self.papers if paper.id in query["id_list"].split(",")]
        else:
            wanted, first, last = re.fullmatch(
                r"\((.*)\) AND submittedDate:\[(\d{12}) TO (\d{12})\]", query["search_query"]
            ).groups()
            categories = set(re.findall(r"cat:(\S+)", wanted))
            found = [
                paper
                for paper in self.papers
                if first <= f"{paper.submitted:%Y%m%d%H%M}" <= last
                and (
                    categories & set(paper.categories.split())
                    if categories
                    else wanted.removeprefix("all:") in paper.abstract
                )
            ]
        found.sort(key=lambda paper: paper.submitted, reverse=True)
        page, total = found[int(query["start"]) :][:PAGE], len(found)
        if fault == "empty":
            page, total = [], self.random.choice([0, total])
        elif fault == "short":
            page = page[1:]
        return (
            '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
            'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
            f"<opensearch:totalResults>{total}</opensearch:totalResults>{''.join(map(_entry, page))}</feed>"
        )

    def _oai(self, query, fault):
        if fault == "empty":
            return f"<{query['verb']}/>"
        if query["verb"] == "GetRecord":
            found = [paper for paper in self.papers if query["identifier"] == f"oai:arXiv.org:{paper.id}"]
            return f"<GetRecord>{_record(found[0])}</GetRecord>" if found else '<error code="idDoesNotExist"/>'
        if "resumptionToken" in query:
            if fault == "token" or len(query) != 2:
                return '<error code="badResumptionToken">Expired</error>'
            query = dict(parse_qsl(query["resumptionToken"]))
        if query["set"] not in {"q-bio:q-bio:PE", "physics:physics:soc-ph"}:
            return '<error code="badArgument">Set does not exist</error>'
        category = ".".join(query["set"].split(":")[1:])
        found = [
            paper
            for paper in self.papers
            if category in paper.categories.split() and query["from"] <= paper.datestamp <= query.get("until", "9")
        ]
        if not found:
            return '<error code="noRecordsMatch"/>'
        skip = int(query.get("skip", 0))
        token = escape(urlencode(query | {"skip": skip + PAGE})) if skip + PAGE < len(found) else ""
        return f"<ListRecords>{''.join(map(_record, found[skip:][:PAGE]))}<resumptionToken>{token}</resumptionToken></ListRecords>"


def _entry(paper):
    stamp = f"{paper.submitted:%Y-%m-%dT%H:%M:%SZ}"
    return (
        f"<entry><id>http://arxiv.org/abs/{paper.id}v{paper.version}</id><title>Paper\n  {paper.id}</title>"
        f"<updated>{f'{paper.changed}T00:00:00Z' if paper.changed else stamp}</updated><published>{stamp}</published>"
        f"<summary>  {escape(paper.abstract)}</summary><author><name>Author Oné</name></author>"
        f"{f'<arxiv:doi>{paper.doi}</arxiv:doi>' if paper.doi else ''}</entry>"
    )


def _record(paper):
    versions = "".join(
        f'<version version="v{number}"><date>{format_datetime(paper.submitted, usegmt=True)}</date><size>9kb</size>'
        f"<source_type>{'I' if paper.withdrawn and number == paper.version else 'D'}</source_type></version>"
        for number in range(1, paper.version + 1)
    )
    return (
        f"<record><header><identifier>oai:arXiv.org:{paper.id}</identifier><datestamp>{paper.datestamp}</datestamp></header>"
        f'<metadata><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>{paper.id}</id>{versions}'
        f"<title>Paper\n  {paper.id}</title><authors>Author On\\'e (1) ((1) A Place, A Land)</authors>"
        f"<categories>{paper.categories}</categories><doi>{paper.doi}</doi><license>{LICENCE}</license>"
        f"<abstract>{escape(paper.abstract)}</abstract></arXivRaw></metadata></record>"
    )


def at(day, hour=12, minute=0):
    return datetime(day.year, day.month, day.day, hour, minute, tzinfo=UTC)


@contextmanager
def running_standin(**options):
    standin = StandIn(**options)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            request = Request(self.path, standin.next_fault(self.path), time.time())
            standin.requests.append(request)
            if request.fault == "stall":
                time.sleep(2 * standin.timeout)
                return
            status, body = standin.reply(self.path, request.fault)
            status = int(request.fault) if (request.fault or "").isdigit() else status
            self.send_response(status)
            if status == 503:
                request.pause = 1
                self.send_header("Retry-After", "1")
            if status == 302:
                self.send_header("Location", self.path)
            # Without a length, a cut download looks whole.
            if request.fault != "cut" or standin.random.random() < 0.5:
                self.send_header("Content-Length", str(len(body)))
            request.end = time.time()
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body[: len(body) // 2] if request.fault == "cut" else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        standin.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        yield standin
        server.shutdown()
