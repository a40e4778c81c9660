import hashlib
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date, timedelta

import boto3
import pytest

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.settings import load_settings
from multivac_ops.sources.arxiv import oai, search
from multivac_ops.sources.arxiv.connection import Connection
from multivac_ops.sources.arxiv.papers import read_paper
from multivac_ops.sources.arxiv.record import ArxivRecord
from multivac_ops.sources.arxiv.selection import Selection, selected, span
from multivac_ops.sources.arxiv.turns import Turns
from multivac_ops.steps.build import build, build_from
from multivac_ops.steps.nights import finish_night, nightly_inputs
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.store.status import store_status
from multivac_ops.store.upkeep import prune
from tests.arxiv_standin import FAULTS, LICENCE, Paper, at
from tests.support import all_tables, latex, multivac, multivac_json, open_store, tar, write_abstracts

DAY = date(2020, 3, 2)
MARCH = Selection([], None, *span(date(2020, 3, 1), date(2020, 3, 31)))


@pytest.fixture
def store(arxiv, tmp_path):
    return open_store(tmp_path / "store", **arxiv.settings())


def papers(count, **fields):
    return [Paper(f"2003.{number:05}", at(DAY, minute=number), **fields) for number in range(count)]


def listed(store, selection=MARCH):
    return sorted(found.name for found in selected(Connection(store), selection))


def fetch(store, selection=MARCH):
    return build_from(store, selected(Connection(store), selection))


def night(store, day):
    built = build_from(store, nightly_inputs(store, day, day + timedelta(days=1)))
    finish_night(store, day + timedelta(days=1))
    return built


def evidence(store):
    return [
        row["text"]
        for row in KnowledgeBase(store).rows(
            "SELECT text FROM claims JOIN sentences USING (paper, sentence) ORDER BY ALL"
        )
    ]


def test_latex_then_pdf_then_the_abstract(arxiv, store):
    kinds = [("tar", 200), ("gz", 200), ("pdf", 200), (404, 200), (403, 200), (500, 200), ("broken", 200), (404, 500)]
    arxiv.papers = [
        replace(paper, source=source, pdf=pdf) for paper, (source, pdf) in zip(papers(8), kinds, strict=True)
    ]
    fetch(store)
    documents = KnowledgeBase(store).rows("FROM documents ORDER BY paper")
    assert [row["format"] for row in documents] == ["latex"] * 2 + ["pdf"] * 5 + ["abstract"]
    assert evidence(store) == [paper.sentence for paper in arxiv.papers[:7]]
    expected = {"title": "Paper 2003.00000", "authors": ["Author Oné"], "date": "2020-03-02", "licence": LICENCE}
    assert documents[0].items() >= (expected | {"url": "https://arxiv.org/abs/2003.00000"}).items()


def test_a_supplement_in_the_source_is_part_of_the_paper():
    source = tar(
        {"a.tex": latex("Main text."), "supplement.tex": latex("More text. " * 9, title="SI"), "x.tex": latex("No.")}
    )
    _, document = read_paper(ArxivRecord(id="2003.00001", version=1, title="Title", abstract="Short."), source)
    assert [passage.text[:10] for passage in document.passages] == ["Title", "Short.", "Main text.", "More text."]


@pytest.mark.parametrize("fault", [*FAULTS, "302", "500"])
def test_a_fault_at_any_request_loses_nothing(arxiv, tmp_path, fault):
    arxiv.papers, arxiv.timeout = papers(5), 0.2
    for position in range(2 if fault == "503" else 3):
        connection = Connection(open_store(tmp_path / "store", **arxiv.settings()))
        arxiv.script = [None] * position + [fault]
        assert len(list(search.search(connection, "cat:q-bio.PE", MARCH.since, MARCH.until))) == 5
        arxiv.script = [None] * position + [fault]
        assert len(oai.changed(connection, DAY, DAY)) == 5
    assert arxiv.too_soon() == []


@pytest.mark.parametrize("fault", ["cut", "empty", "stall", "429", "500"])
def test_a_faulty_download_is_repeated_not_replaced_by_the_pdf(arxiv, store, fault):
    arxiv.papers, arxiv.script = papers(1), [None, None, fault, fault]
    fetch(store)
    assert (arxiv.downloads(), store_status(store)["formats"]) == (["/src/2003.00000v1"] * 3, {"latex": 1})


def test_an_outage_fails_the_run_and_the_rerun_asks_only_for_the_rest(arxiv, store):
    arxiv.papers, arxiv.script = papers(2), [None] * 4 + ["429"] * 8
    with pytest.raises(UnavailableError, match="failed 8 times; the last time: HTTP 429"):
        fetch(store)
    gaps = [b.start - a.start for a, b in zip(arxiv.requests[4:], arxiv.requests[5:], strict=False)]
    assert gaps[-1] >= arxiv.interval * 2**6
    arxiv.requests.clear()
    assert fetch(store).steps["fetch"].skipped == 1
    assert (arxiv.downloads(), store_status(store)["formats"]) == (["/src/2003.00000v1"], {"latex": 2})


def test_a_count_that_never_reaches_the_total_is_an_error(arxiv, store):
    arxiv.papers, arxiv.script = papers(3), ["short", None] * 6
    with pytest.raises(UnavailableError, match="reports 3 papers, but listed only 2"):
        listed(store)


def test_a_window_that_is_too_large_is_split_without_gap_or_overlap(arxiv, store, monkeypatch):
    monkeypatch.setattr(search, "MOST_RESULTS", 4)
    edges = [Paper("2002.00001", at(date(2020, 2, 29), 23, 59)), Paper("2004.00001", at(date(2020, 4, 1), 0))]
    inside = [
        *papers(9),
        Paper("2003.10000", at(date(2020, 3, 1), 0)),
        Paper("2003.10001", at(date(2020, 3, 31), 23, 59)),
    ]
    arxiv.papers = edges + inside
    assert listed(store) == [f"{paper.id}v1" for paper in inside]
    assert not any("start=4" in request.path for request in arxiv.requests)


def test_categories_keywords_queries_and_limits(arxiv, store):
    arxiv.papers = papers(5)
    arxiv.papers[0].abstract = "Yes sir, the analysis of traffic."
    arxiv.papers[1].categories = "hep-th"
    arxiv.papers[2].abstract, arxiv.papers[2].categories = "An SIR model.", "physics.soc-ph q-bio.PE"
    assert listed(store) == ["2003.00002v1", "2003.00003v1", "2003.00004v1"]
    assert sorted(found.name for found in nightly_inputs(store, DAY, DAY)) == listed(store)
    assert listed(store, Selection(limit=1)) == ["2003.00004v1"]
    assert listed(store, Selection(query="all:traffic")) == ["2003.00000v1"]


def test_licences_of_recent_papers_come_in_one_listing(arxiv, store):
    arxiv.papers = [replace(paper, submitted=at(date.today() - timedelta(days=3))) for paper in papers(4)]  # noqa: DTZ011
    fetch(store, Selection(limit=50))
    assert not any("GetRecord" in request.path for request in arxiv.requests)
    assert set(KnowledgeBase(store).table("documents").licence) == {LICENCE}


def test_new_versions_withdrawals_and_late_dois_arrive_at_night(arxiv, store, tmp_path):
    revised, withdrawn, published = arxiv.papers = papers(3)
    night(store, DAY)
    build(
        store,
        [write_abstracts(tmp_path / "a.jsonl", {"id": "doi:10.1234/x", "title": "Another title", "abstract": "Text."})],
    )
    assert store_status(store)["studies"] == 4
    for paper in arxiv.papers:
        paper.changed = DAY + timedelta(days=5)
    revised.version = withdrawn.version = 2
    withdrawn.withdrawn, withdrawn.abstract, published.doi = True, "An error was found.", "10.1234/X"
    night(store, DAY + timedelta(days=5))
    assert evidence(store) == [published.sentence, revised.sentence]
    assert (store_status(store)["papers"], store_status(store)["studies"]) == (3, 2)

    before, arxiv.requests = all_tables(store), []
    fetch(store)
    prune(store, 1, timedelta(0))
    assert (all_tables(store), arxiv.downloads(), len(store.blobs.list("raw")) >= 3) == (before, [], True)


def test_withdrawing_the_only_paper_leaves_no_evidence(arxiv, store):
    [paper] = arxiv.papers = papers(1)
    fetch(store)
    paper.version, paper.withdrawn = 2, True
    assert fetch(store).snapshot.corpus.papers == 0
    assert evidence(store) == []


def test_failed_and_missed_nights_are_caught_up(arxiv, store):
    arxiv.papers = [replace(paper, changed=DAY + timedelta(days=3 * number)) for number, paper in enumerate(papers(4))]
    arxiv.script = ["500"] * 8
    with pytest.raises(UnavailableError):
        night(store, DAY)
    assert night(store, DAY + timedelta(days=4)).snapshot.corpus.papers == 2
    assert night(store, DAY + timedelta(days=20)).snapshot.corpus.papers == 4
    assert night(store, DAY + timedelta(days=21)).intake.counts.taken == 0


def test_stores_on_one_machine_and_machines_on_one_store_take_turns(arxiv, tmp_path, bucket):
    arxiv.papers, arxiv.interval = papers(5), 0.05
    for places in (
        [(tmp_path / f"store{n}", tmp_path / "cache") for n in range(3)],
        [(f"s3://{bucket}/x", tmp_path / f"cache{n}") for n in range(3)],
    ):
        stores = [open_store(address, cache=cache, **arxiv.settings()) for address, cache in places]
        arxiv.requests = []
        with ThreadPoolExecutor(3) as pool:
            assert [len(names) for names in pool.map(listed, stores)] == [5] * 3
        assert arxiv.too_soon() == []


def test_a_killed_holders_turn_lapses(store):
    held = Turns(store.blobs, 0.3, 0.01).turn()
    held.__enter__()
    start = time.monotonic()
    with Turns(store.blobs, 0.3, 0.01).turn():
        assert time.monotonic() - start > 0.2


def test_the_real_service_cannot_be_asked_faster():
    with pytest.raises(MultivacError, match="one request in 3 seconds"):
        load_settings(arxiv_url="https://export.arxiv.org", arxiv_interval_seconds=1)


def put_tars(bucket, first, last, members, md5=None):
    content = tar(members, "w")
    manifest = f"""<arXivSRC><file><filename>src/arXiv_src_2003_001.tar</filename><first_item>{first}</first_item>
        <last_item>{last}</last_item><md5sum>{md5 or hashlib.md5(content).hexdigest()}</md5sum><size>{len(content)}</size>
        <timestamp>2020-04-05 05:00:00</timestamp><yymm>2003</yymm></file></arXivSRC>"""
    for key, body in [("src/arXiv_src_2003_001.tar", content), ("src/arXiv_src_manifest.xml", manifest)]:
        boto3.client("s3").put_object(Bucket=bucket, Key=key, Body=body)


def test_bulk_archives_serve_only_versions_that_they_surely_hold(arxiv, tmp_path, bucket, monkeypatch):
    held, as_pdf, revised, absent, later = arxiv.papers = papers(5)
    as_pdf.source = "pdf"
    members = {f"2003/{held.id}.gz": held.as_source(), f"2003/{as_pdf.id}.pdf": as_pdf.as_source()}
    put_tars(bucket, held.id, absent.id, members | {f"2003/{revised.id}.gz": revised.as_source()})
    revised.version, revised.changed = 2, date(2021, 1, 1)
    payers = []
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", boto3.Session())
    boto3.DEFAULT_SESSION.events.register(
        "before-send.s3.GetObject", lambda request, **_: payers.append(request.headers["x-amz-request-payer"])
    )

    store = open_store(tmp_path / "store", arxiv_bucket=bucket, **arxiv.settings())
    listed(store)
    assert payers == []
    fetch(store, replace(MARCH, bulk=True))
    assert payers == [b"requester"] * 2
    assert sorted(arxiv.downloads()) == [f"/src/{paper.id}v{paper.version}" for paper in (revised, absent, later)]
    assert evidence(store) == sorted(paper.sentence for paper in arxiv.papers)


def test_a_bulk_archive_must_match_its_checksum(arxiv, tmp_path, bucket):
    [paper] = arxiv.papers = papers(1)
    put_tars(bucket, paper.id, paper.id, {f"2003/{paper.id}.gz": paper.as_source()}, md5="0" * 32)
    with pytest.raises(MultivacError, match="checksum"):
        fetch(open_store(tmp_path / "store", arxiv_bucket=bucket, **arxiv.settings()), replace(MARCH, bulk=True))


def test_fetch_from_the_shell(arxiv, tmp_path):
    arxiv.papers = [*papers(52, source="gz"), Paper("q-bio/0401001", at(date(2004, 1, 1)))]
    options = {"env": os.environ | arxiv.environment(), "cwd": tmp_path}
    assert multivac_json("fetch", "--workers", 1, **options)["papers"] == 50
    assert multivac_json("ask", "Do masks reduce transmission?", **options)["answer"] == "yes"
    done = multivac("fetch", "arXiv:q-bio/0401001v1", "2003.99999", **options)
    assert (done.returncode, "has 51 papers" in done.stdout) == (1, True)
    assert "2003.99999: arXiv has no paper with this id" in done.stderr
    assert "'abc' is not an arXiv id" in multivac("fetch", "abc", **options).stderr


def test_a_category_that_arxiv_refuses_is_named(arxiv, tmp_path):
    with pytest.raises(MultivacError, match=r"set=q-bio:q-bio:XX.*Set does not exist"):
        list(nightly_inputs(open_store(tmp_path, categories="q-bio.XX", **arxiv.settings()), DAY, DAY))


def test_recorded_replies(arxiv, store, shared):
    def replay(name, status=200, times=1):
        arxiv.canned = [(status, (shared / "papers" / "arxiv-api" / f"{name}.atom.xml").read_bytes())] * times
        return search.look_up(Connection(store), ["0000.0000"])

    assert [record.name for record in replay("old_style_id")] == ["quant-ph/0201082v1"]
    [record] = replay("single")
    assert (record.id, record.submitted, bool(record.abstract and record.authors)) == (
        "1605.08386",
        date(2016, 5, 26),
        True,
    )
    assert list(replay("empty", times=search.CONFIRMATIONS)) == []
    with pytest.raises(MultivacError, match="incorrect id format for abc"):
        list(replay("error_bad_id", 400))


def test_without_a_network_it_soon_says_so(tmp_path):
    with pytest.raises(UnavailableError, match=r"Cannot connect to arXiv at 127\.0\.0\.1:9"):
        listed(open_store(tmp_path, arxiv_interval_seconds=0.01))
