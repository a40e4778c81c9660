import re

import pytest

from multivac_ops.reading.formats import read_document
from multivac_ops.sources.folders import find_inputs


@pytest.mark.parametrize("kind", ["latex", "jats", "pdf"])
def test_every_real_paper_is_read_without_markup(shared, kind):
    folder = shared / "papers" / kind
    papers = list(find_inputs([folder]))
    assert sorted(paper.path for paper in papers) == sorted(map(str, folder.iterdir()))
    for paper in papers:
        text = " ".join(passage.text for passage in read_document(kind, paper.content).passages)
        assert len(text) > 300, paper.path
        assert not re.search(r"\\[a-zA-Z]{3}|</\w+>|[\x00-\x08]", text), paper.path
