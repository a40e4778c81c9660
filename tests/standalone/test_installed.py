"""The wheel, away from the checkout."""

import os
import subprocess
import sys

from tests.support import ROOT, command


def test_the_wheel_runs_the_demo(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, tmp_path / "site"], check=True)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "text": True}
    code = "from multivac_ops.standalone.home import shipped; print(shipped('dags'), shipped('plugins'))"
    assert subprocess.check_output([sys.executable, "-c", code], **options).count(str(tmp_path / "site")) == 2

    printed = subprocess.check_output(command("demo"), timeout=400, **options)
    assert "13 papers. The sample papers are FICTIONAL" in printed
    assert [line.split()[1] for line in printed.splitlines() if line.startswith("Answer:")] == [
        "yes",
        "mixed",
        "Palustria",
        "unknown",
    ]
    assert "What to try next" in printed
