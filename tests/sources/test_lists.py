import csv
import io
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.formats import read_document
from multivac_ops.sources.lists import records

HEADER = ["id", "title", "abstract", "date"]
ROWS = [
    ["2001.10530", "Café; masks", 'They "work", mostly.\nIt is so.', "2020-01-28"],
    ["0704.0010", "Rain", "It falls.", ""],
]


def documents(ending, content):
    return [read_document("abstract", record) for _, record in records(ending, content)]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_workbook(*sheets):
    workbook = Workbook()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()


CLEAN = "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS)


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        (".jsonl", ("\r\n" + CLEAN.replace("\n", "\r\n\r\n")).encode("utf-16")),
        (".json", json.dumps([json.loads(line) for line in CLEAN.split("\n")], indent=2).encode("utf-8-sig")),
        (".csv", as_csv([HEADER, *ROWS])),
        (".csv", as_csv([HEADER, *ROWS], "cp1252", delimiter=";")),
        (
            ".csv",
            as_csv(
                [["My abstracts, 2020"], [], [" ID", "Article Title", "ABSTRACT ", "Date"], ROWS[0], [""] * 4, ROWS[1]]
            ),
        ),
        (".csv", as_csv([HEADER, ROWS[0], HEADER, ROWS[1]], "utf-8-sig", lineterminator="\r", quoting=csv.QUOTE_ALL)),
        (".tsv", as_csv([row[::-1] for row in [HEADER, *ROWS]], "utf-16", delimiter="\t")),
        (
            ".xlsx",
            as_workbook(
                [["Notes"]], [["Title"], HEADER, [2001.1053, *ROWS[0][1:3], date(2020, 1, 28)], [704.001, *ROWS[1][1:]]]
            ),
        ),
    ],
    ids=["utf-16", "array", "csv", "semicolons", "title row", "header twice", "tabs", "workbook"],
)
def test_a_list_as_people_save_it_is_the_clean_list(ending, content):
    assert documents(ending, content) == documents(".jsonl", CLEAN.encode())


@pytest.mark.parametrize(
    ("ending", "content", "reason"),
    [
        (".csv", b"id,text\n1,Words.", "no column is headed 'abstract'"),
        (".csv", b"id,abstract\n1,Masks work, mostly not.", "3 cells and the header 2"),
        (".csv", b'id,abstract\n1,"Never closed\n2,Another paper.', "quote"),
        (".xlsx", b"not a workbook", "damaged"),
    ],
)
def test_an_ambiguous_list_says_why(ending, content, reason):
    with pytest.raises(UnreadableError, match=reason):
        documents(ending, content)


@given(
    st.lists(st.text('ab,;\t|"\n é', min_size=1).map(lambda text: f"A{text}z"), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
)
def test_any_cells_survive_any_separator(abstracts, separator):
    content = as_csv([["id", "abstract"], *enumerate(abstracts)], delimiter=separator)
    assert [json.loads(record)["abstract"] for _, record in records(".csv", content)] == abstracts


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        (["31/01/2020", "01/02/2020"], ["2020-01-31", "2020-02-01"]),
        (["1/31/2020", "1/2/2020"], ["2020-01-31", "2020-01-02"]),
        (["01/02/2020", "03/03/2020"], ["2020", "2020-03-03"]),
        (["01.02.2020", "2020/02/01", "1 Feb 2020", "43862", "2020-02-01T10:00:00Z"], ["2020-02-01"] * 5),
        (["2020", "2020-02", "Feb 2020", "soon", ""], ["2020", "2020-02", "2020-02", None, None]),
    ],
)
def test_dates_are_as_precise_as_they_are_certain(written, dates):
    content = as_csv([["abstract", "date"], *(["Text.", day] for day in written)])
    assert [document.date for document in documents(".csv", content)] == dates
