"""The lines of a PDF, in the order in which it draws them. For typeset papers that is the reading order."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median_high

import pypdfium2 as pdfium
from pypdfium2 import raw

from multivac_ops.errors import DamagedError, UnreadableError
from multivac_ops.reading import limits

# PDFium marks a hyphen at the end of a line with a character of its own, and gives no line break after it.
HYPHENS = "\x02\ufffe"
LINE = re.compile(f"[^\r\n{HYPHENS}]+[{HYPHENS}]?")
SAMPLES = 5
# Bitmap fonts from TeX give ligatures by their place in the font.
LIGATURES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
LIGATURE = re.compile("(?<=[a-z])[\x1b-\x1f]|[\x1b-\x1f](?=[a-z]{2})")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    size: float
    bold: bool
    left: float
    right: float
    baseline: float  # as a share of the page's height, from the top
    y: float  # in points, from the bottom


@contextmanager
def open_pdf(content: bytes) -> Iterator[pdfium.PdfDocument]:
    if b"%PDF" not in content[:1024]:
        raise UnreadableError("not a PDF: the file does not start with %PDF")
    try:
        with pdfium.PdfDocument(content) as pdf:
            limits.check(len(pdf), limits.PDF_PAGES, "pages")
            yield pdf
    except pdfium.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise (
            UnreadableError("the PDF needs a password") if locked else DamagedError("the PDF is damaged or cut short")
        ) from error


def read_lines(pdf: pdfium.PdfDocument) -> list[Line]:
    lines: list[Line] = []
    characters = 0
    for number in range(len(pdf)):
        page = pdf[number]
        text_page = page.get_textpage()
        characters += text_page.count_chars()
        limits.check(characters, limits.TEXT_CHARACTERS, "characters of text")
        lines += _page_lines(text_page, number, page.get_height())
        page.close()
    return lines


def _page_lines(text_page: pdfium.PdfTextPage, number: int, height: float) -> Iterator[Line]:
    # Character by character, since positions are asked for by index and the page's whole text may leave some out.
    codes = (raw.FPDFText_GetUnicode(text_page.raw, index) for index in range(text_page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    for match in LINE.finditer(text):
        inked = [index for index in range(*match.span()) if not text[index].isspace()]
        if not inked:
            continue
        samples = [_glyph(text_page, index) for index in inked[:: max(1, len(inked) // SAMPLES)]]
        sizes, bolds, ys = zip(*samples, strict=True)
        y = median_high(ys)
        # Letters outside the basic plane, such as mathematical italics, come as two halves.
        whole = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        yield Line(
            text=LIGATURE.sub(lambda code: LIGATURES[code[0]], whole).strip(),
            page=number,
            size=round(median_high(sizes), 1),
            bold=all(bolds),
            left=text_page.get_charbox(inked[0])[0],
            right=text_page.get_charbox(inked[-1])[2],
            baseline=1 - y / (height or 1),
            y=y,
        )


def _glyph(text_page: pdfium.PdfTextPage, index: int) -> tuple[float, bool, float]:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(text_page.raw, index, matrix)
    raw.FPDFText_GetCharOrigin(text_page.raw, index, x, y)
    raw.FPDFText_GetFontInfo(text_page.raw, index, font, len(font), None)
    size = raw.FPDFText_GetFontSize(text_page.raw, index) * math.hypot(matrix.c, matrix.d)
    return size, bool(re.search(rb"(?i)bold|black|medi|demi|bx|[.-]bi?\b", font.value)), y.value
