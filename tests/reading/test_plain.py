import pytest

from multivac_ops.reading.formats import read_document

TEXT = """Masks in schools

Abstract
Masks reduced the number of cases in all of the schools that
we visited.

1. Methods
We counted.

References
Someone. Masks increase cases. 2020.
"""


@pytest.mark.parametrize("content", [TEXT.encode(), TEXT.replace("\n", "\r\n").encode("utf-16")])
def test_title_sections_and_wrapped_lines(content):
    assert [(passage.kind, passage.text) for passage in read_document("text", content).passages] == [
        ("title", "Masks in schools"),
        ("abstract", "Masks reduced the number of cases in all of the schools that we visited."),
        ("heading", "1. Methods"),
        ("paragraph", "We counted."),
    ]


@pytest.mark.parametrize(
    ("text", "withdrawn"),
    [
        ("This manuscript has been withdrawn by its authors.", True),
        ("The drug was withdrawn, as this paper shows.", False),
    ],
)
def test_a_withdrawal_noted_only_in_the_text(text, withdrawn):
    assert read_document("text", text.encode()).withdrawn == withdrawn
