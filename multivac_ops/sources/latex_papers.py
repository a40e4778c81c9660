"""Which LaTeX files make up which paper."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from multivac_ops.errors import UnreadableError
from multivac_ops.reading import limits
from multivac_ops.reading.latex.bundle import pack
from multivac_ops.reading.text import decode
from multivac_ops.sources.files import File

LATEX_ENDINGS = {".tex", ".ltx", ".latex"}
INCLUDED_ENDINGS = LATEX_ENDINGS | {".sty", ".txt", ".def", ".inc", ".tab", ".tikz"}
COMMENT = re.compile(r"(?<!\\)%.*")
STARTS_DOCUMENT = re.compile(r"\\begin\s*\{document\}|\\document(?:class|style)\b")
INCLUDE = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import\{[^{}]*\}|usepackage(?:\[[^][]*\])?)(?:\s*\{([^{}]+)\}|\s+([\w./-]+))"
)
ARGUMENT = re.compile(r"\{([^{}\s]{1,200})\}")
GRAPHIC = re.compile(r"\\include(?:graphics|pdf)\*?\s*(?:\[[^][]*\])?\s*\{([^{}]+)\}")
NOT_A_PAPER = re.compile(r"\\documentclass\s*(?:\[[^][]*\])?\s*\{(?:standalone|letter|scrlttr2|beamer)\}|\\DIFadd\b")
# A name is not enough: "immune-response.tex" and "sample-size.tex" are papers. The text must agree.
SIDE_FILES = [
    (re.compile(name, re.IGNORECASE), re.compile(text))
    for name, text in [
        ("template", ""),
        ("sample|example|guide|instruction", r"[Tt]emplate|[Ll]orem|\\lipsum|\\LaTeX|class file|\.cls"),
        ("cover|letter|response|reply|rebuttal", r"Dear |[Rr]eviewer|[Rr]eferee"),
    ]
]


@dataclass(frozen=True)
class Source:
    file: File
    content: bytes

    @cached_property
    def text(self) -> str:
        return COMMENT.sub("", decode(self.content))

    @cached_property
    def includes(self) -> set[str]:
        arguments = (match[1] or match[2] for match in INCLUDE.finditer(self.text))
        return {posixpath.basename(name.strip(' "')) for names in arguments for name in names.split(",")}

    @cached_property
    def mentions(self) -> set[str]:
        """Anything in braces may name a file, since papers wrap \\input in their own macros."""
        return {posixpath.basename(argument) for argument in ARGUMENT.findall(self.text)} | self.includes


@dataclass(frozen=True)
class LatexPaper:
    main: Source
    sources: list[Source]  # the main one too

    @cached_property
    def folder(self) -> PurePosixPath:
        return PurePosixPath(posixpath.commonpath([source.file.path.parent for source in self.sources]))

    @cached_property
    def graphics(self) -> set[str]:
        return {posixpath.basename(name) for source in self.sources for name in GRAPHIC.findall(source.text)}

    def bundle(self) -> bytes:
        limits.check(sum(len(source.content) for source in self.sources), limits.LATEX_BYTES, "bytes of LaTeX")
        files = {str(source.file.path.relative_to(self.folder)): source.content for source in self.sources}
        return pack(str(self.main.file.path.relative_to(self.folder)), files)


def may_be_latex(file: File) -> bool:
    """Main files come without an ending too, and arXiv's names only seem to have one: 2001.10530v2."""
    return file.ending in LATEX_ENDINGS or not file.ending[1:2].isalpha()


class LatexFinder:
    def __init__(self, files: list[File], root: PurePosixPath) -> None:
        self.root = root
        self.files = files
        self.problems: dict[PurePosixPath, str] = {}
        self._sources: dict[PurePosixPath, Source] = {}
        self._named: dict[tuple[PurePosixPath, str], list[File]] = defaultdict(list)
        for file in files:
            if file.ending in INCLUDED_ENDINGS or may_be_latex(file):
                for folder in self._folders_above(file):
                    for name in {file.path.name, file.path.stem}:
                        self._named[folder, name].append(file)

    def papers(self) -> list[LatexPaper]:
        sources = [self._source(file) for file in self.files if may_be_latex(file)]
        starts = [
            source for source in sources if STARTS_DOCUMENT.search(source.text) and b"\x00\x00" not in source.content
        ]
        # A file that starts a document may only be a part: a chapter, a figure, or the preamble.
        reached = {source.file.path: self._reach(source, source.file.path.parent) for source in starts}
        parts = {part.file.path for sources in reached.values() for part in sources[1:]}
        wrappers = [source for source in sources if source.includes and source.file.path not in reached]
        mains = [source for source in starts if source.file.path not in parts]
        mains = self._outermost(mains, wrappers) or starts[:1]
        mains_under: dict[PurePosixPath, set[PurePosixPath]] = defaultdict(set)
        for main in mains:
            for folder in self._folders_above(main.file):
                mains_under[folder].add(main.file.path.parent)
        papers = []
        for main in mains:
            # A paper may reach up and across, but not into a folder that also holds another paper.
            own = [folder for folder in self._folders_above(main.file) if len(mains_under[folder]) == 1]
            papers.append(LatexPaper(main, self._reach(main, own[-1] if own else main.file.path.parent)))
        return _without_side_files(papers)

    def paper_of(self, main: File) -> LatexPaper:
        source = self._source(main)
        return LatexPaper(source, self._reach(source, self.root))

    def _outermost(self, mains: list[Source], wrappers: list[Source]) -> list[Source]:
        """A main file may take \\documentclass and \\begin{document} from a file that it includes."""
        outermost = {main.file.path: main for main in mains}
        for wrapper in wrappers:
            for part in self._reach(wrapper, wrapper.file.path.parent)[1:]:
                if part.file.path in outermost and "\\end{document}" not in part.text:
                    outermost[part.file.path] = wrapper
        return list({main.file.path: main for main in outermost.values()}.values())

    def _reach(self, main: Source, ceiling: PurePosixPath) -> list[Source]:
        home = main.file.path.parent
        real_ceiling = main.file.real.parents[
            min(len(home.relative_to(ceiling).parts), len(main.file.real.parents) - 1)
        ]
        reached = {main.file.path: main}
        waiting = [main]
        while waiting:
            source = waiting.pop()
            for name in sorted(source.mentions):
                included = name in source.includes
                for file in self._named.get((ceiling if included else home, name), []):
                    # Neither a link that leads out of the paper, nor a neighbour that is only spoken of.
                    if file.path in reached or not file.real.is_relative_to(real_ceiling):
                        continue
                    part = self._source(file)
                    is_fragment = file.ending == ".tex" and not STARTS_DOCUMENT.search(part.text)
                    if (included or is_fragment) and not self._is_other_paper(source, part):
                        reached[file.path] = part
                        waiting.append(part)
        return list(reached.values())

    @staticmethod
    def _is_other_paper(source: Source, part: Source) -> bool:
        """A whole document in another folder that only shares its name with something included here."""
        if "\\end{document}" not in part.text or re.search(r"\{(?:subfiles|standalone)\}", part.text):
            return False
        return part.file.path.parent != source.file.path.parent or part.file.path.stem not in source.includes

    def _source(self, file: File) -> Source:
        if file.path not in self._sources:
            try:
                content = file.read(limits.LATEX_BYTES)
            except UnreadableError as error:
                content, self.problems[file.path] = b"", str(error)
            self._sources[file.path] = Source(file, content)
        return self._sources[file.path]

    def _folders_above(self, file: File) -> list[PurePosixPath]:
        return list(file.path.parents)[: len(file.path.relative_to(self.root).parts)]


def _without_side_files(papers: list[LatexPaper]) -> list[LatexPaper]:
    """A journal's template, a cover letter or slides beside a paper are not papers. Alone, they are all there is."""

    def is_side_file(paper: LatexPaper) -> bool:
        stem, text = paper.main.file.path.stem, paper.main.text
        return bool(NOT_A_PAPER.search(text)) or any(
            name.search(stem) and sign.search(text) for name, sign in SIDE_FILES
        )

    real = {paper.folder for paper in papers if not is_side_file(paper)}
    return [paper for paper in papers if not (is_side_file(paper) and real.intersection(paper.main.file.path.parents))]
