"""What the benchmarks share: where the real data is, timing, and printing figures beside their targets."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

SHARED = Path(os.environ.get("MULTIVAC_SHARED", Path(__file__).parents[2] / "shared")).resolve()
MULTIVAC = str(Path(sys.executable).with_name("multivac"))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(*words: object, cwd: Path | None = None) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, cwd=cwd, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, words))} failed:\n{done.stderr}")
    return done.stdout


class Report:
    def __init__(self) -> None:
        if not SHARED.is_dir():
            sys.exit(f"The real papers and data sets are not in {SHARED}. Set MULTIVAC_SHARED.")
        self.missed = 0

    def figure(self, name: str, value: float, at_least: float | None = None, at_most: float | None = None) -> None:
        met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
        target = (
            f"at least {at_least:g}" if at_least is not None else f"at most {at_most:g}" if at_most is not None else ""
        )
        self.missed += not met
        shown = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        print(f"{name:66} {shown:>9}  {target}{'' if met else '  MISSED'}", flush=True)

    def finish(self) -> None:
        sys.exit(f"{self.missed} targets missed." if self.missed else 0)
