"""Fetching CoreNLP with Maven and running its server on loopback."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.language.corenlp import client
from multivac_ops.settings import Settings
from multivac_ops.standalone.ports import HOST, check_port

FILES = Path(client.__file__).parent
START_SECONDS = 300


@contextmanager
def running_corenlp(settings: Settings) -> Iterator["subprocess.Popen[bytes]"]:
    """Its models are loaded on entry, and it is gone on exit."""
    address = urlsplit(settings.corenlp_url)
    if address.hostname not in {HOST, "localhost"} or not address.port:
        raise MultivacError(f"corenlp_url = {settings.corenlp_url} is not a port on this machine.")
    if not all(map(shutil.which, ("java", "javac", "mvn"))):
        raise MultivacError("CoreNLP needs a Java development kit (11 or later) and Maven on the PATH.")
    check_port(address.port, "Choose another with corenlp_url.")
    command = ["java", "-Xmx3g", "-Dfile.encoding=UTF-8", "-cp", _class_path(), str(FILES / "LoopbackServer.java")]
    settings.cache.mkdir(parents=True, exist_ok=True)
    log = settings.cache / f"corenlp-{address.port}.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, str(address.port), str(settings.workers)], stdin=subprocess.PIPE, stdout=output, stderr=output
        ) as server,
    ):
        deadline = time.monotonic() + START_SECONDS
        while not _is_ready(settings.corenlp_url):
            if server.poll() is not None or time.monotonic() > deadline:
                raise UnavailableError(f"CoreNLP did not start. See {log}")
            time.sleep(0.5)
        yield server


def _is_ready(url: str) -> bool:
    with suppress(UnavailableError):
        return bool(list(client.CoreNlpModel(url, retries=0).analyse([["Ready", "."]])))
    return False


def _class_path() -> str:
    """Maven checks and keeps what it fetches, and honours the user's mirrors."""
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "class-path")
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
        done = subprocess.run(
            ["mvn", "--batch-mode", "--quiet", "--strict-checksums", "--file", FILES / "pom.xml", *goal],
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            cause = next((line for line in done.stdout.splitlines() if "ERROR" in line), done.stderr.strip())
            raise UnavailableError(f"Maven could not fetch CoreNLP: {cause}")
        return listing.read_text().strip()
