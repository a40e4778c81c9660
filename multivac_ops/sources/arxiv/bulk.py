"""arXiv's source archives on S3. The downloader pays for them, so they are used only when asked for."""

import hashlib
import logging
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from typing import IO

from lxml import etree

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.reading import limits
from multivac_ops.settings import Settings
from multivac_ops.sources.arxiv.record import ArxivRecord, Tar

log = logging.getLogger(__name__)

MANIFEST = "src/arXiv_src_manifest.xml"
# An archive does not say which version it holds. One submitted this long before it was packed had been announced.
MODERATION = timedelta(days=14)


def with_tars(settings: Settings, records: list[ArxivRecord]) -> list[ArxivRecord]:
    """Name each paper's archive, if one surely holds its latest version. Papers of one archive end up together."""
    by_month = defaultdict(list)
    with _downloaded(settings, MANIFEST) as file:
        for entry in etree.parse(file, etree.XMLParser(resolve_entities=False)).iter("file"):
            facts = {str(child.tag): (child.text or "").strip() for child in entry}
            by_month[facts["yymm"]].append(facts)
    located = []
    for record in records:
        item = _item(record.id)
        for facts in by_month[record.id.rpartition("/")[2][:4]]:
            packed = datetime.fromisoformat(facts["timestamp"]).replace(tzinfo=UTC)
            is_current = record.version == 1 or (record.updated and record.updated + MODERATION < packed)
            if _item(facts["first_item"]) <= item <= _item(facts["last_item"]) and is_current:
                tar = Tar(key=facts["filename"], md5=facts["md5sum"], size=int(facts["size"]))
                record = record.model_copy(update={"tar": tar})
        located.append(record)
    return sorted(located, key=lambda record: record.tar.key if record.tar else "")


def sources_in(settings: Settings, tar: Tar, papers: list[str]) -> Iterator[tuple[str, bytes]]:
    """Those of the papers that the archive holds, each with its source as /src would give it."""
    wanted = {_item(paper): paper for paper in papers}
    log.info("Downloading %s (%.0f MB) at your cost", tar.key, tar.size / limits.MEGABYTE)
    with _downloaded(settings, tar.key) as file:
        checksum = hashlib.md5(usedforsecurity=False)
        while chunk := file.read(limits.MEGABYTE):
            checksum.update(chunk)
        if checksum.hexdigest() != tar.md5:
            raise MultivacError(f"{tar.key} does not match the checksum in arXiv's manifest. Start a new run.")
        file.seek(0)
        with tarfile.open(fileobj=file) as archive:
            for member in archive:
                paper = wanted.get(PurePosixPath(member.name).stem)
                if (
                    paper
                    and member.isfile()
                    and member.size <= limits.FILE_BYTES
                    and (source := archive.extractfile(member))
                ):
                    yield paper, source.read()


def _item(paper: str) -> str:
    return paper.replace("/", "")


@contextmanager
def _downloaded(settings: Settings, key: str) -> Iterator[IO[bytes]]:
    try:
        import boto3
        from botocore.exceptions import BotoCoreError, ClientError
    except ModuleNotFoundError as error:
        raise MultivacError("Bulk downloads need boto3. Install MULTIVAC with its [aws] extra.") from error
    with tempfile.TemporaryFile() as file:
        try:
            client = boto3.client("s3", region_name="us-east-1")
            client.download_fileobj(settings.arxiv_bucket, key, file, ExtraArgs={"RequestPayer": "requester"})
        except (BotoCoreError, ClientError) as error:
            raise UnavailableError(f"Cannot download s3://{settings.arxiv_bucket}/{key}: {error}") from error
        file.seek(0)
        yield file
