"""Getting spaCy's English model. Its makers do not publish it on PyPI; conda-forge has it."""

import asyncio
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.settings import Settings
from multivac_ops.store.keys import digest

NAME = "en_core_web_sm"
VERSION = "3.8.0"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def model_version(settings: Settings) -> str:
    """Whatever decides how a sentence is parsed. It is known without loading or fetching anything."""
    release = ".".join(version("spacy").split(".")[:2])
    if not settings.parser_model:
        return f"spacy {release} {NAME} {VERSION}"
    try:
        return f"spacy {release} {digest((settings.parser_model / 'meta.json').read_bytes())}"
    except OSError as error:
        raise MultivacError(
            f"parser_model = {settings.parser_model} is not a spaCy model: it has no meta.json"
        ) from error


def model_folder(settings: Settings) -> Path:
    """Fetches the default model on first use."""
    if settings.parser_model:
        return settings.parser_model
    folder = settings.cache / f"{NAME}-{VERSION}"
    if not folder.exists():
        settings.cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=settings.cache) as staging:
            try:
                asyncio.run(_download(Path(staging), settings.cache / "conda"))
            except Exception as error:  # rattler's errors share no base class
                raise UnavailableError(
                    f"Cannot get the parser model {NAME} from conda-forge ({str(error).splitlines()[0]}). "
                    "Without a network, set parser_model to a folder that holds it."
                ) from error
            with suppress(OSError):  # another process got there first
                (Path(staging) / "site-packages" / NAME / folder.name).rename(folder)
    return folder


async def _download(destination: Path, index_cache: Path) -> None:
    from rattler import Client, Gateway, package_streaming

    wanted = f"spacy-model-{NAME} =={VERSION}"
    found = await Gateway(index_cache).query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    checksum = bytes.fromhex(SHA256)
    urls = [record.url for records in found for record in records if record.sha256 == checksum]
    if not urls:
        raise LookupError("no package has the expected checksum")
    await package_streaming.download_and_extract(Client.default_client(), urls[0], destination, checksum)
