"""Finding the papers in files, folders and archives."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from multivac_ops.errors import MultivacError, UnreadableError
from multivac_ops.reading import limits
from multivac_ops.reading.identity import ARXIV
from multivac_ops.reading.pdf import SENTENCE, is_figure
from multivac_ops.reading.text import decode, visible
from multivac_ops.sources.files import ARCHIVE_ENDINGS, File, on_disk, unpack, walk
from multivac_ops.sources.inputs import Input
from multivac_ops.sources.latex_papers import LATEX_ENDINGS, LatexFinder, LatexPaper, may_be_latex
from multivac_ops.sources.lists import LIST_ENDINGS, records

FORMATS = {".pdf": "pdf", ".xml": "jats", ".nxml": "jats", ".txt": "text"}
# These may well be papers, so they are quarantined. Other files, such as images and code, are passed over.
UNSUPPORTED = {".doc", ".docx", ".odt", ".rtf", ".html", ".htm", ".epub", ".ps", ".rar", ".7z", ".xls"}
PAPER_ENDINGS = {*FORMATS, *LIST_ENDINGS, *ARCHIVE_ENDINGS}
SUPPORTED = "LaTeX, JATS XML, PDF, plain text, JSON Lines, CSV or xlsx"
DATA_ENDINGS = {".txt", ".csv", ".tsv", ".xlsx", ".json"}
NOT_PAPERS = {"readme", "license", "licence", "sources", "00readme", "requirements"}
INCLUDE_DEPTH = 3


def find_inputs(paths: Sequence[Path], excluded: Collection[Path] = ()) -> Iterator[Input]:
    """Every paper under the paths, in a fixed order. One that cannot be opened comes with its problem."""
    for path in paths:
        if not path.expanduser().exists():
            raise MultivacError(f"No such file or folder: {path}")
    for given in paths:
        path = Path(os.path.abspath(given.expanduser()))  # noqa: PTH100 - a link keeps the name it was given
        found = _in_tree(walk(path, excluded), PurePosixPath(path), 0) if path.is_dir() else _in_named_file(path)
        empty = True
        for paper in found:
            empty = False
            yield paper
        if empty:
            raise MultivacError(f"No papers in {given}. MULTIVAC reads {SUPPORTED}.")


def _in_named_file(path: Path) -> Iterator[Input]:
    file = on_disk(path)
    if not may_be_latex(file):
        yield from _in_file(file, 0)
        return
    finder = LatexFinder(walk(path.parent, depth=INCLUDE_DEPTH), file.path.parent)
    paper = finder.paper_of(file)
    problem = finder.problems.get(file.path)
    yield _problem(file.path, problem) if problem else _latex_input(paper, file.path, _name(file.path))


def _in_tree(files: list[File], root: PurePosixPath, depth: int) -> Iterator[Input]:
    finder = LatexFinder(files, root)
    papers: dict[PurePosixPath, list[LatexPaper]] = defaultdict(list)
    for paper in finder.papers():
        papers[paper.folder].append(paper)
    used = {source.file.path for group in papers.values() for paper in group for source in paper.sources}
    shared = set()
    orphans: dict[PurePosixPath, File] = {}
    for file in files:
        if file.path in used or file.path.stem.lower() in NOT_PAPERS:
            continue
        beside = [paper for folder in file.path.parents for paper in papers.get(folder, [])]
        if file.ending in LATEX_ENDINGS:
            if file.path in finder.problems:
                yield _problem(file.path, finder.problems[file.path])
            elif not beside:
                orphans.setdefault(file.path.parent, file)
        elif _is_paper(file, beside):
            shared.add(file.path.parent)
            yield from _in_file(file, depth)
    for folder, group in papers.items():
        for paper in group:
            main = paper.main.file.path
            whole_folder = len(group) == 1 and folder not in shared and not ARXIV.fullmatch(_name(main))
            place = (root if depth and len(papers) == 1 else folder) if whole_folder else main
            yield _latex_input(paper, place, _name(place))
    for folder, file in orphans.items():
        if not orphans.keys() & set(folder.parents):
            yield _problem(file.path, "no LaTeX file in this folder has \\begin{document}: the main file is missing")


def _is_paper(file: File, beside: list[LatexPaper]) -> bool:
    if not beside:
        return file.ending in PAPER_ENDINGS | UNSUPPORTED
    if file.ending not in PAPER_ENDINGS or any(paper.uses(file) for paper in beside):
        return False
    try:
        if file.ending in DATA_ENDINGS:
            return _holds_prose(file)
        return file.ending != ".pdf" or not is_figure(file.read())
    except UnreadableError:
        return True


def _holds_prose(file: File) -> bool:
    """Beside LaTeX, a table or a text file is more often the paper's data than a paper."""
    with suppress(UnreadableError):
        if file.ending == ".txt":
            return len(SENTENCE.findall(decode(file.read()))) > 1
        return all(b"abstract" in record.lower() for _, record in records(file.ending, file.read())[:1])
    return False


def _in_file(file: File, depth: int) -> Iterator[Input]:
    path, name = _shown(file.path), _name(file.path)
    try:
        if file.ending in FORMATS:
            yield Input(path, name, FORMATS[file.ending], file.read())
        elif file.ending in LIST_ENDINGS:
            for line, record in records(file.ending, file.read(limits.LIST_BYTES)):
                yield Input(path, name, "abstract", record, line)
        elif file.ending in ARCHIVE_ENDINGS:
            limits.check(depth + 1, limits.ARCHIVE_DEPTH, "archives inside one another")
            inputs = list(_in_tree(unpack(file), file.path, depth + 1))
            yield from inputs or [_problem(file.path, f"the archive holds no {SUPPORTED}")]
        else:
            yield _problem(file.path, f"{file.ending} files cannot be read: give {SUPPORTED}")
    except UnreadableError as error:
        yield _problem(file.path, str(error))


def _latex_input(paper: LatexPaper, place: PurePosixPath, name: str) -> Input:
    try:
        return Input(_shown(place), name, "latex", paper.bundle())
    except UnreadableError as error:
        return _problem(place, str(error))


def _problem(path: PurePosixPath, problem: str) -> Input:
    return Input(_shown(path), problem=problem)


def _shown(path: PurePosixPath | str) -> str:
    return visible(str(path))


def _name(path: PurePosixPath) -> str:
    endings = (*ARCHIVE_ENDINGS, *PAPER_ENDINGS, *LATEX_ENDINGS)
    ending = next((ending for ending in endings if path.name.lower().endswith(ending)), "")
    return _shown(path.name[: len(path.name) - len(ending)])
