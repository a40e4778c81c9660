import pytest

from multivac_ops.errors import UnreadableError
from multivac_ops.reading.formats import read_document
from multivac_ops.reading.identity import identify
from tests.support import jats


def passages(xml):
    return [(passage.kind, passage.text) for passage in read_document("jats", xml.encode()).passages[1:]]


def test_prose_floats_and_formulas():
    body = """<sec><title>Model</title><p>Rate <inline-formula><alternatives><tex-math>x</tex-math><mml:math><mml:msub>
        <mml:mi>R</mml:mi><mml:mn>0</mml:mn></mml:msub></mml:math></alternatives></inline-formula> fell
        <fig><label>1</label><caption><p>A plot.</p></caption></fig> by 10<sup>5</sup> [<xref ref-type="bibr">1</xref>,
        <xref ref-type="bibr">2</xref>].<sup><xref ref-type="bibr">3</xref></sup></p>
        <disp-formula><graphic/></disp-formula>
        <table-wrap><table><tr><td>a</td><td>1</td></tr></table></table-wrap><ref-list><ref>Cited.</ref></ref-list></sec>"""
    assert passages(jats(body)) == [
        ("heading", "Model"),
        ("paragraph", "Rate R_0 fell by 10^5."),
        ("caption", "A plot."),
        ("paragraph", "[equation]"),
        ("table", "a\t1"),
    ]


def test_ids():
    doi = '<article-id pub-id-type="doi">10.1234/ABC</article-id>'
    for meta, paper in [(doi, "doi:10.1234/abc"), (doi + '<article-id pub-id-type="pmc">7</article-id>', "PMC7")]:
        identity = identify(read_document("jats", jats("<p>Text.</p>", meta).encode()), "name")
        assert (identity.paper, identity.url) == (paper, "https://doi.org/10.1234/abc")


def test_entities_are_never_loaded(tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    doctype = f'<!DOCTYPE article SYSTEM "a.dtd" [<!ENTITY x SYSTEM "file://{tmp_path}/secret">]>'
    assert passages(doctype + jats("<p>A &x; &beta;.</p>")) == [("paragraph", "A β.")]


@pytest.mark.parametrize(
    ("xml", "reason"),
    [
        (jats("<p>Text.</p>")[:-30], "not well-formed XML"),
        ("<sbml/>", "the root element is <sbml>"),
        (jats(""), "no text"),
        (jats("<p>" * 1000 + "</p>" * 1000), "depth"),
    ],
    ids=["cut", "other", "empty", "deep"],
)
def test_bad_xml_names_the_cause(xml, reason):
    with pytest.raises(UnreadableError, match=reason):
        passages(xml)
