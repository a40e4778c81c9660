from dataclasses import replace
from itertools import permutations

from multivac_ops.store.catalog import Entry, settle

LONG = "A title long enough to tell studies apart"


def entry(digest, paper, **fields):
    return Entry("batch", digest, paper=paper, **{"version": 1, "format": "abstract", "title": "Title"} | fields)


def live(*entries):
    return {entry.digest for entry in settle(list(entries)) if entry.status == "live"}


def test_the_highest_version_and_fullest_format_win_in_any_order():
    versions = [
        entry("v1", "p", format="latex"),
        entry("v2", "p", version=2),
        entry("v2-pdf", "p", version=2, format="pdf"),
    ]
    assert all(live(*order) == {"v2-pdf"} for order in permutations(versions))


def test_a_later_run_replaces_a_paper_even_under_a_new_title():
    assert live(entry("old", "p", run=1), entry("new", "p", run=2, title="Revised")) == {"new"}


def test_one_id_for_two_papers_in_a_run_is_not_a_silent_loss():
    first, second = settle([entry("a", "p", title="Masks"), entry("b", "p", title="Rain")])
    assert (first.status, second.status) == ("live", "quarantined")
    assert "'Masks'" in second.reason


def test_an_edited_file_replaces_itself_but_another_paper_at_its_path_does_not():
    old = entry("old", "x@" + "a" * 12, path="/x", run=1)
    assert live(old, entry("new", "x@" + "b" * 12, path="/x", run=2)) == {"new"}
    assert live(old, entry("new", "x@" + "b" * 12, path="/x", run=2, title="Other")) == {"old", "new"}


def test_studies_join_by_doi_and_by_long_titles():
    entries = [entry("1", "a", title=LONG), entry("2", "b", title=LONG.upper() + ".", doi="10.1/x")]
    entries += [entry("3", "c", doi="10.1/x"), entry("4", "d")]
    assert [entry.study for entry in settle(entries)] == ["a", "a", "a", "d"]


def test_two_lists_that_number_their_papers_alike_do_not_replace_each_other():
    first, second = settle(
        [entry("a", "1", title="Masks", path="/a", run=1), entry("b", "1", title="Rain", path="/b", run=2)]
    )
    assert (first.status, second.status) == ("live", "quarantined")
    assert live(second, replace(first, run=3)) == {"a"}
    assert [entry.status for entry in settle([entry("a", "1", title=""), entry("b", "1", title="")])] == [
        "live",
        "quarantined",
    ]
