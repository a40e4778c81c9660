"""Reading LaTeX beside pandoc on one core, and how reading grows with a paper's size."""

import copy
import io
import json
import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pypdfium2
from lxml import etree

from benchmarks.report import SHARED, Report, run, seconds
from multivac_ops.language.conda_forge import unpacked
from multivac_ops.reading.formats import read_document
from multivac_ops.reading.latex.bundle import pack, unpack
from multivac_ops.settings import load_settings
from multivac_ops.sources.folders import find_inputs
from multivac_ops.sources.inputs import Input
from multivac_ops.sources.lists import records

PAPERS = SHARED / "papers"
PANDOC = "3.12.1"
OUR_READER = """
import sys, pathlib
from multivac_ops.reading.formats import read_document
from multivac_ops.sources.folders import find_inputs
for paper in find_inputs(list(map(pathlib.Path, sys.argv[1:]))):
    read_document(paper.format, paper.content)
"""


def beside_pandoc(report: Report, papers: list[Input], scratch: Path) -> None:
    """pandoc only reads: JSON is its cheapest output. Our time includes starting Python and finding the main files."""
    pandoc = unpacked(load_settings().cache, "pandoc", PANDOC) / "bin" / "pandoc"
    times = {}
    for paper in papers:
        main = Path(paper.path, next(iter(unpack(paper.content))))
        command = [str(pandoc), "-f", "latex", "-t", "json", "-o", str(scratch / "out.json"), main.name]
        convert = partial(subprocess.run, command, cwd=main.parent, capture_output=True, timeout=60, check=True)
        try:
            times[paper.path] = min(seconds(convert) for _ in range(3))
        except subprocess.SubprocessError:
            continue
    ours = min(seconds(lambda: run(sys.executable, "-c", OUR_READER, *times)) for _ in range(3))
    report.figure("LaTeX sources that pandoc reads", len(times))
    report.figure("pandoc on those, s", sum(times.values()))
    report.figure("MULTIVAC on those, s", ours)
    report.figure("times as fast", sum(times.values()) / ours, at_least=2)


def longer_latex(content: bytes, times: int) -> bytes:
    files = unpack(content)
    main = next(iter(files))
    preamble, _, body = files[main].partition("\\begin{document}")
    files[main] = f"{preamble}\\begin{{document}}{body.partition(chr(92) + 'end{document}')[0] * times}"
    return pack(main, {name: text.encode() for name, text in files.items()})


def longer_jats(content: bytes, times: int) -> bytes:
    article = etree.fromstring(content)
    for body in article.findall("body") * (times - 1):
        article.append(copy.deepcopy(body))
    return etree.tostring(article)


def longer_pdf(content: bytes, times: int) -> bytes:
    pdf, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(times):
        pdf.import_pages(pypdfium2.PdfDocument(content))
    pdf.save(saved)
    return saved.getvalue()


def read_list(content: bytes) -> object:
    return [read_document("abstract", record) for _, record in records(".jsonl", content)]


def growth(report: Report, name: str, read: Callable[[bytes], object], usual: bytes, tenfold: bytes) -> None:
    """Memory is the peak of Python's own allocations."""
    costs = []
    for content in (usual, tenfold):
        took = min(seconds(partial(read, content)) for _ in range(7))
        tracemalloc.start()
        read(content)
        costs.append((took, tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    report.figure(f"{name}, ten times the size: times the time", costs[1][0] / costs[0][0], at_most=12)
    report.figure(f"{name}, ten times the size: times the memory", costs[1][1] / costs[0][1], at_most=12)


def main(scratch: Path) -> None:
    report = Report()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    papers = {kind: list(find_inputs([PAPERS / kind])) for kind in ("latex", "jats", "pdf")}
    for kind, found in papers.items():
        took = sum(seconds(partial(read_document, kind, paper.content)) for paper in found)
        report.figure(f"{kind}: ms a paper, over {len(found)} papers", 1000 * took / len(found))
    beside_pandoc(report, papers["latex"], scratch)
    for kind, longer in {"latex": longer_latex, "jats": longer_jats, "pdf": longer_pdf}.items():
        usual = sorted((paper.content for paper in papers[kind]), key=len)[len(papers[kind]) // 2]
        growth(report, kind, partial(read_document, kind), longer(usual, 1), longer(usual, 10))
    listed = (PAPERS / "abstracts" / "arxiv.jsonl").read_bytes()
    text = (
        "\n\n".join(json.loads(record)["abstract"] for _, record in records(".jsonl", listed)[:40]).encode() + b"\n\n"
    )
    growth(report, "text", partial(read_document, "text"), text, text * 10)
    growth(report, "list", read_list, listed, listed * 10)
    report.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
