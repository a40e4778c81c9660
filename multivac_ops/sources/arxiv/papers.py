"""Getting one paper's fullest readable form, and reading it."""

import json
import logging
import re
import tarfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import PurePosixPath

from multivac_ops.errors import DamagedError, UnreadableError
from multivac_ops.reading.document import Document
from multivac_ops.reading.formats import read_document
from multivac_ops.reading.latex.prose import plain_text
from multivac_ops.sources.arxiv.connection import BadReplyError, Connection, Reply
from multivac_ops.sources.arxiv.record import ArxivRecord
from multivac_ops.sources.files import in_memory, unpack
from multivac_ops.sources.latex_papers import LatexFinder, LatexPaper

log = logging.getLogger(__name__)

GZIP = b"\x1f\x8b"
SUPPLEMENT = re.compile(r"(?i)supp|append|(?<![a-z])s[im](?![a-z])")
# A 500 may mean that there is no such file, and a file that will not open may have come whole. Both get so many tries.
DOUBTFUL_TRIES = 3


def download(connection: Connection, record: ArxivRecord, from_tar: bytes | None = None) -> bytes | None:
    """The source if it can be read, else the PDF, else None. When arXiv is only busy or out of reach, this fails:
    a paper must not be cut down to its abstract for good by a bad minute."""
    for kind in ("src", "pdf"):
        try:
            if from_tar and kind == "src":
                return _if_readable(record, from_tar)
            url = f"{connection.settings.arxiv_url}/{kind}/{record.name}"
            return connection.get(url, partial(_accept, record, count(1)))
        except UnreadableError as error:
            log.info("Passing over /%s of %s: %s", kind, record.name, error)
    return None


def read_paper(record: ArxivRecord, content: bytes | None) -> tuple[str, Document]:
    """The format that was read, and the document. arXiv's own metadata overrules what the file says."""
    listed = Document(withdrawn=record.withdrawn)
    if not record.withdrawn and (record.abstract or content is None):
        fields = {"title": record.title, "abstract": record.abstract}
        listed = read_document("abstract", json.dumps(fields).encode())
    format, document = _read_file(content) if content and not listed.withdrawn else ("abstract", listed)
    if document is not listed:
        own = [passage for passage in document.passages if passage.kind != "title"]
        if sum(len(passage.text) for passage in own) < len(record.abstract):
            raise UnreadableError("it has less text than the abstract")
        has_abstract = any(passage.kind == "abstract" for passage in own)
        document.passages = [
            passage for passage in listed.passages if passage.kind == "title" or not has_abstract
        ] + own
    document.title = listed.title or document.title or record.title
    document.authors = list(map(plain_text, record.authors))
    document.source_id, document.doi, document.licence = record.name, record.doi, record.licence
    document.date = record.submitted.isoformat() if record.submitted else None
    return format, document


def _accept(record: ArxivRecord, tries: Iterator[int], reply: Reply) -> bytes:
    if reply.status_code in {403, 404, 410}:
        raise UnreadableError(f"HTTP {reply.status_code}")
    try:
        if reply.status_code != 200:
            raise DamagedError(f"HTTP {reply.status_code}")
        return _if_readable(record, reply.content)
    except DamagedError as error:
        if next(tries) < DOUBTFUL_TRIES:
            raise BadReplyError(str(error)) from error
        raise


def _if_readable(record: ArxivRecord, content: bytes) -> bytes:
    if not content:
        raise DamagedError("the file is empty")
    read_paper(record, content)
    return content


def _read_file(content: bytes) -> tuple[str, Document]:
    """/src gives a gzipped tar, one gzipped file, or a PDF."""
    root = PurePosixPath("source.gz")
    is_packed = content.startswith(GZIP) or tarfile.is_tarfile(BytesIO(content))
    files = unpack(in_memory(root, content)) if is_packed else [in_memory(root / "source", content)]
    if len(files) == 1 and files[0].read().startswith(b"%PDF"):
        return "pdf", read_document("pdf", files[0].read())
    papers = sorted(LatexFinder(files, root).papers(), key=_how_main, reverse=True)
    if not papers:
        raise UnreadableError("it has no LaTeX main file") if is_packed else DamagedError("it is not a paper")
    document = read_document("latex", papers[0].bundle())
    for paper in papers[1:]:
        if SUPPLEMENT.search(paper.main.file.path.stem):
            passages = read_document("latex", paper.bundle()).passages
            document.passages += (passage for passage in passages if passage.kind != "title")
    return "latex", document


def _how_main(paper: LatexPaper) -> tuple[bool, int]:
    return not SUPPLEMENT.search(paper.main.file.path.stem), sum(len(source.content) for source in paper.sources)
