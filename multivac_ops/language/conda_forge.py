"""Unpacking one package from conda-forge, without conda."""

import asyncio
import tempfile
from contextlib import suppress
from pathlib import Path

from multivac_ops.errors import UnavailableError


def unpacked(cache: Path, name: str, version: str, sha256: str | None = None) -> Path:
    """The package's folder in the cache. It is fetched on first use."""
    folder = cache / f"{name}-{version}"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as staging:
            package = Path(staging, "package")
            try:
                asyncio.run(_download(f"{name} =={version}", sha256, package, cache / "conda"))
            except Exception as error:  # rattler's errors share no base class
                raise UnavailableError(f"Cannot get {name} from conda-forge: {str(error).splitlines()[0]}") from error
            with suppress(OSError):  # another process got there first
                package.rename(folder)
    return folder


async def _download(wanted: str, sha256: str | None, destination: Path, index_cache: Path) -> None:
    from rattler import Client, Gateway, Subdir, package_streaming

    found = await Gateway(index_cache).query(["conda-forge"], ["noarch", Subdir.current()], [wanted], recursive=False)
    records = [record for group in found for record in group if record.sha256 and sha256 in (None, record.sha256.hex())]
    if not records:
        raise LookupError("no such package with the expected checksum")
    await package_streaming.download_and_extract(
        Client.default_client(), records[0].url, destination, records[0].sha256
    )
