import pytest
from fpdf import FPDF

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.formats import read_document


def pdf_of(*pages, **encryption):
    """A page is a list of (x, y, text) or (x, y, text, size), in points. Larger type is bold."""
    pdf = FPDF(unit="pt")
    if encryption:
        pdf.set_encryption(**encryption)
    for page in pages:
        pdf.add_page()
        for x, y, text, *size in page:
            pdf.set_font("Times", "B" if size else "", size[0] if size else 10)
            pdf.text(x, y, text)
    return bytes(pdf.output())


def column(x, y, *lines):
    return [(x, y + 12 * number, line) for number, line in enumerate(lines)]


def passages(content):
    return [(passage.kind, passage.text) for passage in read_document("pdf", content).passages]


def test_columns_pages_hyphens_running_heads_and_references():
    def furniture(number):
        return [(50, 30, f"Journal of Examples 12, page {number}"), (300, 820, str(number))]

    first = [(50, 150, "Masks in two columns", 18), (50, 180, "1 Introduction", 12)]
    first += column(50, 200, "Masks were worn by all and the trans-", "mission of the age-specific illness fell in")
    first += column(320, 200, "every one of the towns [1, 2]. The age-", "specific rates were the same and they")
    second = column(50, 200, "stayed so until the end of the study.")
    second += [(50, 240, "References", 12), (50, 260, "Someone wrote that masks increase the number of cases.")]
    second += [(50, 300, "Appendix", 12), (50, 320, "These are the words of the appendix.")]
    assert passages(pdf_of(furniture(1) + first, furniture(2) + second)) == [
        ("title", "Masks in two columns"),
        ("heading", "1 Introduction"),
        (
            "paragraph",
            "Masks were worn by all and the transmission of the age-specific illness fell in every one of the towns. "
            "The age-specific rates were the same and they stayed so until the end of the study.",
        ),
        ("heading", "Appendix"),
        ("paragraph", "These are the words of the appendix."),
    ]


def test_line_numbers_go():
    line = "words that fill up one whole line of a manuscript under review"
    assert passages(pdf_of(column(30, 200, *(f"{n} {line}" for n in range(1, 16))))) == [
        ("paragraph", " ".join([line] * 15))
    ]


def test_a_displayed_formula_is_one_formula_in_its_sentence():
    page = column(
        50,
        176,
        "We study a town whose people mix and",
        "in which no one is born or dies, so that",
        "its cases follow the equation",
    )
    page += [(200, 230, "dI/dt = b S I - g I")]
    [passage] = read_document("pdf", pdf_of([*page, (50, 260, "where all of the rates are constant.")])).passages
    [formula] = passage.formulas
    assert passage.text[formula.start : formula.end] == formula.source == "dI/dt = b S I - g I"
    assert passage.text.endswith("g I where all of the rates are constant.")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"<html>Access denied</html>", "not a PDF"),
        (pdf_of([(50, 200, "Text.")])[:200], "damaged or cut short"),
        (pdf_of([]), "no text layer"),
        (pdf_of([(50, 200, "Text.")], owner_password="a", user_password="b"), "needs a password"),
        (pdf_of(*[[]] * 1001), "1,000 pages"),
    ],
    ids=["html", "cut", "scan", "locked", "long"],
)
def test_a_bad_pdf_names_the_cause(content, reason):
    with pytest.raises(UnreadableError, match=reason):
        read_document("pdf", content)


def test_roman_headings_and_references_without_a_heading():
    pdf = FPDF(unit="pt")
    pdf.add_page()
    pdf.set_font("Times", size=10)
    for y, text in [
        (200, "II. THE MODEL"),
        *((230 + 12 * n, "the words of the body go on for line after line and") for n in range(9)),
    ]:
        pdf.text(50, y, text)
    pdf.set_font("Times", size=7)
    for n in range(1, 6):
        pdf.text(50, 400 + 30 * n, f"{n}. A. Name, Masks increase the number of cases. Journal 2, 3 (2020).")
    assert [kind for kind, _ in passages(bytes(pdf.output()))] == ["heading", "paragraph"]
