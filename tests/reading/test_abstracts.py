import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.formats import read_document
from multivac_ops.reading.identity import identify


def read(**record):
    return read_document("abstract", json.dumps(record).encode())


@pytest.mark.parametrize(
    ("abstract", "expected"),
    [
        ("ABSTRACT Masks work.", ["Masks work."]),
        ("Abstract models help.", ["Abstract models help."]),
        (
            "Background: It spread. Methods and Findings We looked.RESULTS: It fell.",
            ["It spread.", "We looked.", "It fell."],
        ),
        ("Results show a fall.", ["Results show a fall."]),
        ("<p>A &amp; <i>B</i> at p&lt;0.05, n<10 and m>2, R&D.</p>", ["A & B at p<0.05, n<10 and m>2, R&D."]),
        (r"With $R_0$ over $\beta$, it costs $5 or $10.", ["With R_0 over β, it costs $5 or $10."]),
    ],
)
def test_export_debris_goes(abstract, expected):
    assert [passage.text for passage in read(abstract=abstract).passages] == expected


@pytest.mark.parametrize(
    ("written", "paper", "version"),
    [
        ('"arXiv:2001.10530v3"', "2001.10530", 3),
        ("2001.10530", "2001.10530", 1),
        ('"https://arxiv.org/abs/q-bio/0401001v2"', "q-bio/0401001", 2),
        ('"https://doi.org/10.1101/ABC"', "doi:10.1101/abc", 1),
        ("17", "17", 1),
    ],
)
def test_ids(written, paper, version):
    identity = identify(read_document("abstract", f'{{"ID": {written}, "Abstract": "Text."}}'.encode()), "list")
    assert (identity.paper, identity.version) == (paper, version)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"abstract": "cut', "not valid JSON"),
        ("[1]", "not a JSON object"),
        ('{"abstract": null}', "no abstract"),
        ('{"abstract": {"a": 1}}', "abstract is not text"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_record_names_the_cause(line, reason):
    with pytest.raises(UnreadableError, match=reason):
        read_document("abstract", line.encode())


@given(st.text(st.characters() | st.sampled_from("$\\{}<>&;\x00\x01\ud800")))
def test_any_text_becomes_storable_text(noise):
    document = read(abstract=f"Kept {noise}", title=noise, authors=[noise])
    for text in (*(passage.text for passage in document.passages), *document.authors):
        assert b"\x00" not in text.encode()
    assert any(passage.text.startswith("Kept") for passage in document.passages)


def test_an_odd_optional_field_does_not_cost_the_paper():
    document = read(abstract="Text.", title=["A title"], doi="NA", id=float("nan"), url={})
    assert (document.title, document.source_id, document.doi) == ("A title", None, None)
