import re

import pytest

from multivac_ops.errors import MultivacError
from multivac_ops.settings import Settings, load_settings
from tests.support import ROOT


def test_options_beat_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "multivac.toml").write_text("port = 1\nworkers = 1\ntask_retries = 1\n")
    monkeypatch.setenv("MULTIVAC_PORT", "2")
    monkeypatch.setenv("MULTIVAC_WORKERS", "2")
    settings = load_settings(port=3, workers=None)
    assert (settings.port, settings.workers, settings.task_retries, settings.max_quarantined_share) == (3, 2, 1, 0.2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wrokers = 2", "wrokers = 2: there is no such setting"),
        ("max_quarantined_share = 20", "max_quarantined_share = 20: .* less than or equal to 1"),
        ("store = 'gs://bucket'", "a folder or an s3:// address"),
        ("store = ", "Cannot read the settings file"),
    ],
)
def test_a_bad_file_names_the_cause(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(MultivacError, match=message):
        load_settings(tmp_path / "bad.toml")


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(MultivacError, match="No such file"):
        load_settings(tmp_path / "missing.toml")


def test_settings_survive_the_trip_to_another_folder(tmp_path, monkeypatch):
    settings = load_settings(store="relative", papers="papers", refit_days=0.5)
    monkeypatch.chdir(tmp_path)
    for name, value in settings.as_environment().items():
        monkeypatch.setenv(name, value)
    assert load_settings() == settings


def test_every_setting_is_documented():
    documented = set(re.findall(r"^\| `(\w+)` \|", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE))
    assert documented == set(Settings.model_fields)
