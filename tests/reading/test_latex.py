from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.latex.bundle import pack
from multivac_ops.reading.latex.prose import read_latex
from tests.support import latex


def read(body, preamble="", encoding="utf-8", **files):
    sources = {"main.tex": latex(body, preamble)} | {f"{name}.tex": text for name, text in files.items()}
    return read_latex(pack("main.tex", {name: text.encode(encoding) for name, text in sources.items()}))


def text(*arguments, **files):
    return " | ".join(passage.text for passage in read(*arguments, **files).passages[1:])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("One % hidden\nline, 5\\% up.\n\nTwo.", "One line, 5% up. | Two."),
        (r"\emph{Very} {\bf bold} \textcolor{red}{words}\label{x}\vspace*{2em}.", "Very bold words."),
        (r"Masks work~\cite{a,b} (\citep[p.~2]{c}).", "Masks work."),
        (r"In \cite{a}, and as \citet{b} show in Fig.~\ref{f}.", "In [ref], and as [ref] show in Fig. [ref]."),
        (r"Andr\'e, G\"{o}del and Gar\c con --- ``hi''", "André, Gödel and Garçon — “hi”"),
        (r"A \iffalse hidden \ifx a b \fi \else shown \fi end", "A shown end"),
        (r"A \iffalse never closed", "A never closed"),
        (
            "A \\begin{comment} $ { \\end{comment} b \\verb|%\\x| \\url{http://a.org/%20_b}",
            r"A b %\x http://a.org/%20_b",
        ),
        (r"\begin{itemize}\item One \item[b)] Two\end{itemize}", "One | b) Two"),
        (r"Text.\begin{thebibliography}{9}\bibitem{a} Cited.\end{thebibliography}", "Text."),
        (r"Costs $5 and more" + "\n\nNext $x$.", "Costs 5 and more | Next x."),
        (r"\SI{5}{\percent} and \SIrange{1}{2}{\day}", "5 % and 1 to 2 day"),
        ("With\n\n\\[ x = 1, \\]\n\nwhere it ends.", "With | x = 1, where it ends."),
        (r"$\frac{a+b}{c}$, $\hat\beta_{i}^{-1}$, $a$$b$ and $10^{-3}$", "(a+b)/c, β̂_i^-1, ab and 10^-3"),
    ],
)
def test_markup_becomes_plain_text(body, expected):
    assert text(body) == expected


@pytest.mark.parametrize(
    ("preamble", "body", "expected"),
    [
        (r"\newcommand{\two}[2][a]{#1-#2}", r"\two{b} \two[c]{\two d}", "a-b c-a-d"),
        (r"\def\flu{influenza\xspace}", r"\flu spreads, \flu.", "influenza spreads, influenza."),
        (r"\let\old\textbf \renewcommand{\textbf}[1]{\old{#1}!}", r"\textbf{Hi}", "Hi!"),
        (r"\newcommand{\loop}{again \loop}", r"\loop", "again"),
        (
            r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}",
            r"So \be x=1 \ee holds",
            "So x=1 holds",
        ),
        (r"\newif\ifdraft \drafttrue", r"\ifdraft yes\else no\fi", "yes"),
        (r"\newenvironment{note}[1]{#1: }{!}", r"\begin{note}{NB}this\end{note}", "NB: this!"),
        (r"\newacronym{r}{RSV}{a virus}", r"\gls{r} spreads", "RSV spreads"),
        (r"\newcommand{\note}[1]{}", r"Kept\note{dropped}.", "Kept."),
    ],
)
def test_macros_are_expanded(preamble, body, expected):
    assert text(body, preamble) == expected


def test_structure_is_kept():
    document = read(
        r"""\author{First Name$^1$ \\ Somewhere \and Second Name\thanks{x}}
        \begin{abstract}Summary.\end{abstract} \section*{Model} Rate\footnote{Note.} $\beta$ is high.
        \begin{table}\caption{Values.}\begin{tabular}{ll}\hline $\gamma$ & 0.2 \\ \multicolumn{2}{c}{All}\end{tabular}\end{table}"""
    )
    assert document.authors == ["First Name", "Second Name"]
    assert [(passage.kind, passage.section, passage.text) for passage in document.passages] == [
        ("title", "", "A title"),
        ("abstract", "", "Summary."),
        ("heading", "Model", "Model"),
        ("paragraph", "Model", "Rate β is high."),
        ("footnote", "Model", "Note."),
        ("caption", "Model", "Values."),
        ("table", "Model", "γ\t0.2\nAll"),
    ]
    [formula] = document.passages[3].formulas
    assert (formula.source, formula.start, formula.end) == (r"\beta", 5, 6)


def test_a_title_set_by_hand_is_found():
    source = r"\documentclass{a}\begin{document}{\Large\bf Rain and the \\ spread}\par Text.\end{document}"
    assert read_latex(pack("m", {"m": source.replace(r"\\ ", "").encode()})).title == "Rain and the spread"


def test_missing_and_circular_includes_cost_only_themselves():
    assert text(r"A \input{one} \input missing D", one=r"B \input{two}", two=r"C \input{one}\endinput X") == "A B C D"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_encodings(encoding):
    assert text("Épidémie à São Paulo.\r\n\r\nFin.", encoding=encoding) == "Épidémie à São Paulo. | Fin."


@pytest.mark.parametrize(
    ("preamble", "body", "reason"),
    [
        (r"\def\a{\b\b}\def\b{\a\a}", r"\a", "the macro .* expands past the limit"),
        ("", "{" * 500, "100 nested"),
        ("", r"\begin{tabular}{l}" * 500, "100 nested"),
    ],
)
def test_runaway_input_is_refused(preamble, body, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(body, preamble)


PIECES = r"""{ } $ $$ \[ \] [ ] & \\ ^ _ # #1 % ~ \def \newcommand \let \a \b \begin \end {tabular} {equation} \frac \input
    \caption \section \cite \item \if \else \fi \' \csname \endcsname \verb word 1 * \author \Large \SI \newif \footnote""".split()


@given(st.lists(st.sampled_from([*PIECES, " ", "\n\n"]), max_size=40))
def test_any_soup_is_read_or_refused_and_formulas_stay_inside_their_passage(pieces):
    with suppress(UnreadableError):
        for passage in read("".join(pieces)).passages:
            assert "\x00" not in passage.text
            assert all(0 <= formula.start < formula.end <= len(passage.text) for formula in passage.formulas)


@given(
    st.lists(
        st.tuples(
            st.from_regex("[a-z]{1,8}", fullmatch=True), st.sampled_from(["%s", r"\emph{%s}", r"{\it %s}", r"\m{%s}"])
        ),
        min_size=1,
    )
)
def test_styling_never_changes_the_words(styled):
    body = " ".join(style % word for word, style in styled)
    assert text(body, r"\newcommand{\m}[1]{\textbf{#1}}") == " ".join(word for word, _ in styled)
