import gzip
import lzma
import os
import zipfile

import pytest
from fpdf import FPDF

from multivac_ops.errors import MultivacError
from multivac_ops.reading import limits
from multivac_ops.reading.latex.bundle import unpack
from multivac_ops.sources.folders import find_inputs
from tests.support import SAMPLE, jats, latex, tar, write_files

PAPER = latex(r"\input{intro}")
PDF = (SAMPLE / "fictional-wells.pdf").read_bytes()


def found(*paths):
    return sorted(
        (paper.name, paper.format) if not paper.problem else ("!", paper.problem) for paper in find_inputs(paths)
    )


def bundle(path):
    [paper] = find_inputs([path])
    return list(unpack(paper.content))


def figure():
    pdf = FPDF()
    pdf.add_page()
    pdf.line(0, 0, 9, 9)
    return bytes(pdf.output())


def test_a_latex_folder_is_one_paper_with_its_figures_and_its_compiled_pdf(tmp_path):
    files = {"main.tex": PAPER, "intro.tex": "Text.", "unused.tex": "Old.", "main.pdf": PDF, "main.run.xml": "<a/>"}
    files |= {"figures/plot.pdf": figure(), "data.csv": "a,b", "journal-template.tex": latex("Lorem.")}
    folder = write_files(tmp_path / "paper", files)
    assert found(folder) == found(tmp_path) == [("paper", "latex")]
    assert bundle(folder) == bundle(folder / "main.tex") == ["main.tex", "intro.tex"]


def test_a_mixed_folder_loses_no_paper(tmp_path):
    files = {
        "a.tex": latex("One."),
        "b.tex": latex("Two."),
        "c.pdf": PDF,
        "d.XML": jats("<p>Text.</p>"),
        "README.md": "Hi",
    }
    files |= {
        "e/main.tex": PAPER,
        "e/intro.tex": "Text.",
        "f.jsonl": '{"abstract": "A"}\n\n{"abstract": "B"}',
        ".g.pdf": "x",
    }
    formats = ["latex", "latex", "pdf", "jats", "latex", "abstract", "abstract"]
    assert found(write_files(tmp_path, files)) == list(zip("abcdeff", formats, strict=True))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"paper.ltx": PAPER, "intro.tex": "x"}, ["paper.ltx", "intro.tex"]),
        ({"paper": PAPER, "intro.tex": "x"}, ["paper", "intro.tex"]),
        ({"old.tex": r"\documentstyle{article}\begin{document}x\end{document}"}, ["old.tex"]),
        ({"z.tex": r"\input{head}\begin{document}x\end{document}", "head.tex": r"\documentclass{a}"}, ["z.tex", "head.tex"]),
        ({"z.tex": r"\input{head} x \end{document}", "head.tex": r"\documentclass{a}\begin{document}"}, ["z.tex", "head.tex"]),
        ({"z.tex": latex(r"\subfile{one}"), "one.tex": r"\documentclass[z]{subfiles}\begin{document}x\end{document}"}, ["z.tex", "one.tex"]),
        ({"doc/z.tex": latex(r"\input{../out/v}"), "out/v.tex": "3"}, ["doc/z.tex", "out/v.tex"]),
    ],
)  # fmt: skip
def test_the_main_file_is_found(tmp_path, files, expected):
    assert bundle(write_files(tmp_path, files)) == expected


def test_includes_stay_within_the_paper(tmp_path):
    body = rf"\input{{../secret}} \input{{{tmp_path}/secret}} \input{{link}} \input{{out/secret}}"
    write_files(tmp_path, {"secret.tex": "SECRET", "paper/main.tex": latex(body)})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "secret.tex")
    (tmp_path / "paper/out").symlink_to(tmp_path)
    assert bundle(tmp_path / "paper") == bundle(tmp_path / "paper/main.tex") == ["main.tex"]


def test_a_paper_does_not_borrow_its_neighbours_files(tmp_path):
    write_files(tmp_path, {"a/main.tex": PAPER, "b/main.tex": PAPER, "b/intro.tex": "Text."})
    assert [list(unpack(paper.content)) for paper in find_inputs([tmp_path])] == [
        ["main.tex"],
        ["main.tex", "intro.tex"],
    ]


def test_archives_give_what_their_folders_would(tmp_path):
    files = {"main.tex": PAPER, "intro.tex": "Text."}
    write_files(tmp_path, {f"plain/{name}": text for name, text in files.items()})
    write_files(tmp_path, {"2001.00001v2.tar.gz": tar(files), "2001.00002.gz": gzip.compress(latex("Text.").encode())})
    with zipfile.ZipFile(tmp_path / "many.zip", "w") as archive:
        archive.writestr("../../inner/x.pdf", PDF)
        archive.writestr("__MACOSX/._x.pdf", "junk")
    papers = {paper.name: paper for paper in find_inputs([tmp_path])}
    assert set(papers) == {"plain", "2001.00001v2", "2001.00002", "x"}
    assert papers["plain"].digest == papers["2001.00001v2"].digest


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.pdf": ""}, "the file is empty"),
        ({"a.tex": ""}, "the file is empty"),
        ({"a.jsonl": "\n\n"}, "no records"),
        ({"a.docx": "x"}, ".docx files cannot be read"),
        ({"a/intro.tex": "Only a chapter."}, "the main file is missing"),
        ({"a.tar.gz": tar({"main.tex": PAPER})[:40]}, "damaged"),
        ({"a.zip": "not a zip"}, "damaged"),
        ({"a.tgz": tar({"a.png": "x"})}, "holds no"),
    ],
)
def test_what_cannot_be_opened_comes_with_its_reason(tmp_path, files, reason):
    [(_, problem)] = found(write_files(tmp_path, files))
    assert reason in problem


def test_links_and_pipes_neither_loop_nor_hang(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.pdf").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.pdf")
    assert found(tmp_path) == [("!", "cannot open the file: No such file or directory"), ("!", "not a regular file")]


def test_sizes_past_the_limits_are_refused(tmp_path, monkeypatch):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    nested = gzip.compress(b"x")
    write_files(
        tmp_path, {"bomb.tgz": tar({"a.tex": "x" * 2000}), "deep.gz.gz.gz": gzip.compress(gzip.compress(nested))}
    )
    assert [problem for _, problem in found(tmp_path)] == [
        "over the limit of 1,000 unpacked bytes",
        "over the limit of 100,000,000 bytes",
        "over the limit of 2 archives inside one another",
    ]


def test_a_wrong_or_empty_path_is_an_error(tmp_path):
    with pytest.raises(MultivacError, match="No such file or folder"):
        found(SAMPLE, tmp_path / "missing")
    with pytest.raises(MultivacError, match="No papers in"):
        found(tmp_path)


def test_names_alone_never_cost_a_paper(tmp_path, caplog):
    files = {
        f"{name}.tex": latex(rf"On {name} \cite{{cited}}.") for name in ("immune-response", "sample-size", "c-diff")
    }
    files |= {"response.tex": latex("Dear editor,"), "cited.pdf": PDF, "refs/c-diff.pdf": PDF, "sources.pdf": PDF}
    files |= {
        "2001.00001v1": PDF,
        "2001.00002v1": tar({"main.tex": latex("Text.")}),
        "list.jsonl.xz": lzma.compress(b"{}"),
    }
    names = [
        "2001.00001v1",
        "2001.00002v1",
        "c-diff",
        "c-diff",
        "cited",
        "immune-response",
        "list",
        "sample-size",
        "sources",
    ]
    assert [name for name, _ in found(write_files(tmp_path, files))] == names
    assert found(tmp_path / "2001.00001v1") == [("2001.00001v1", "pdf")]
    assert "Passed over" in caplog.text
    assert "response.tex" in caplog.text
