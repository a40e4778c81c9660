from tests.backfill_scenario import run_scenario


def test_a_backfill_beside_a_nightly_run_has_every_paper_once_and_survives_clearing(tmp_path):
    arxiv, first, again = run_scenario(tmp_path, days=3, interval=0.05)
    assert first["runs"] == ["backfill"] * 3 + ["scheduled"]
    assert (first["failed"], first["not_once"], first["too_soon"]) == (0, 0, 0)
    assert first["counts"]["documents"] == len(arxiv.papers) == 16
    assert again == first
    assert len(arxiv.faults()) >= 5
