"""A store, and where each thing lies in it."""

from pathlib import Path

from multivac_ops.errors import MultivacError
from multivac_ops.settings import Settings
from multivac_ops.store.blobs import Blobs, FolderBlobs
from multivac_ops.store.keys import digest
from multivac_ops.store.manifests import History, Night, Revision, Snapshot


def raw_key(name: str) -> str:
    return f"raw/{name}"


def table_key(shard: str, table: str) -> str:
    return f"shards/{shard}/{table}.parquet"


def marker_key(shard: str) -> str:
    return f"shards/{shard}/done.json"


class Store:
    """Opening a store writes nothing."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.address = settings.store
        self.blobs = _open_blobs(settings)
        self.revisions = History(self.blobs, "revisions", Revision)
        self.snapshots = History(self.blobs, "snapshots", Snapshot)
        self.nights = History(self.blobs, "nights", Night)

    def current_snapshot(self) -> Snapshot:
        if snapshot := self.snapshots.latest():
            return snapshot
        raise self.not_built()

    def not_built(self) -> MultivacError:
        return MultivacError(f"The store {self.address} has not been built. Run `multivac build PATH` on it first.")

    def keep_raw(self, content: bytes) -> str:
        name = digest(content)
        self.blobs.write(raw_key(name), content)
        return name

    def is_finished(self, shard: str) -> bool:
        return self.blobs.modified(marker_key(shard)) is not None


def _open_blobs(settings: Settings) -> Blobs:
    if not settings.store.startswith("s3://"):
        return FolderBlobs(Path(settings.store))
    try:
        from multivac_ops.store.s3 import S3Blobs
    except ModuleNotFoundError as error:
        raise MultivacError("An s3:// store needs boto3. Install MULTIVAC with its [aws] extra.") from error
    return S3Blobs(settings.store, settings.cache)
