"""One record of an abstract list, as a JSON object."""

import html
import json
import re
from typing import Any

from multivac_ops.errors import UnreadableError
from multivac_ops.reading import limits
from multivac_ops.reading.dates import iso_date
from multivac_ops.reading.document import Document, DocumentWriter
from multivac_ops.reading.identity import DOI
from multivac_ops.reading.latex.prose import mark_formula_source
from multivac_ops.reading.text import normalise, visible

# Only real tags: "p<0.05 and n>10" is not one.
BLOCK_TAG = re.compile(r"</?(?:jats:)?(?:p|br|h\d|title|sec|div|li|ul|ol)(?: \w+=\"[^\"<>]*\")* ?/?>", re.IGNORECASE)
INLINE_TAG = re.compile(r"</?(?:jats:)?(?:i|b|em|strong|italic|bold|su[bp]|inf|span|sc|u)(?: \w+=\"[^\"<>]*\")*>")
ENTITY = re.compile(r"&#?\w+;")
PREFIX = re.compile(r"^\s*(?:Abstract|ABSTRACT|Summary|SUMMARY)(?:\s*[:.—–-]+\s*|\s*(?=[A-Z0-9]))")
_LABELS = (
    "Background|Introduction|Importance|Context|Objectives?|Aims?|Purpose|Design|Settings?|Participants|Materials|"
    "Methods?|Methodology|Main Outcomes?|Measures|(?:Principal |Main )?Findings|Results?|Conclusions?|Discussion|"
    "Interpretation|Relevance|Significance|Funding"
)
_LABEL = f"(?:{_LABELS}|{_LABELS.upper()})"
# The headings of a structured abstract, which exports glue to the sentence that follows.
HEADING = re.compile(
    rf"(?:^|(?<=[.?!]))\s*{_LABEL}(?:(?: and | AND | & |, |/){_LABEL})*(?:[:.]-*\s*|\s*(?=[A-Z0-9]))", re.MULTILINE
)
# A pair of dollars around something that is not a price: "$5 and $10" is left alone.
FORMULA = re.compile(r"\$(?!\s)([^$]{1,200})(?<!\s)\$(?!\d)")


# Other names under which exports give the fields.
FIELDS = {
    "abstract": "summary, abstract note, abstract text, abstracts",
    "title": "article title, document title, paper title",
    "id": "arxiv id, paper id, identifier",
    "authors": "author",
    "date": "published, publication date",
    "url": "link",
    "licence": "license",
}
NO_VALUE = {"", "-", "na", "n/a", "nan", "null", "none", "[no abstract available]"}
FIELD_NAMES = {other: name for name, others in FIELDS.items() for other in others.split(", ")}


def field_name(written: str) -> str:
    name = " ".join(re.findall(r"[^\W_]+", written.lower()))
    return FIELD_NAMES.get(name, name)


def read_abstract(content: bytes) -> Document:
    record = _parse(content)
    abstract = _text(record, "abstract")
    if not abstract:
        raise UnreadableError(_text(record, "error") or "the record has no abstract")
    limits.check(len(abstract), limits.ABSTRACT_CHARACTERS, "characters in an abstract")
    writer = DocumentWriter()

    def marked(text: str) -> str:
        return FORMULA.sub(lambda match: mark_formula_source(writer, match[1]), text).replace("\\%", "%")

    writer.set_title(marked(_without_html(_text(record, "title") or "")))
    for part in HEADING.split(PREFIX.sub("", normalise(_without_html(abstract)))):
        writer.add("abstract", marked(part))
    document = writer.document
    document.doi = _text(record, "doi")
    document.source_id = _text(record, "id") or (document.doi if DOI.fullmatch(document.doi or "") else None)
    document.date, document.url = iso_date(_text(record, "date") or _text(record, "year") or ""), _text(record, "url")
    document.licence = _text(record, "licence")
    authors = record.get("authors") or []
    names = authors if isinstance(authors, list) else str(authors).split(";")
    document.authors = [normalise(visible(name)) for name in names if isinstance(name, str) and name.strip()]
    return document


def _parse(content: bytes) -> dict[str, Any]:
    try:
        # Numbers stay as written: as a float, the arXiv id 2001.10530 would lose its last digit.
        record = json.loads(content, parse_float=str, parse_int=str, strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"not valid JSON: {getattr(error, 'msg', 'it is nested too deeply')}") from error
    if not isinstance(record, dict):
        raise UnreadableError("not a JSON object with an abstract")
    return {field_name(key): value for key, value in reversed(record.items()) if value not in (None, "")}


def _text(record: dict[str, Any], key: str) -> str | None:
    value = record.get(key)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = " ".join(value)  # as Crossref gives titles
    if not isinstance(value, str):
        if value and key == "abstract":
            raise UnreadableError("the record's abstract is not text")
        return None
    text = visible(value).strip()
    return None if text.lower() in NO_VALUE else text


def _without_html(text: str) -> str:
    text = ENTITY.sub(lambda match: html.unescape(match[0]), text)
    return visible(INLINE_TAG.sub("", BLOCK_TAG.sub(" ", text)))
