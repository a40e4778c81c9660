"""The few operations that the store needs from a disk or a bucket."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from multivac_ops.errors import MultivacError


class Blobs(Protocol):
    """Named byte strings. A write is atomic: a reader sees all of it or none. Reading a missing key is a
    FileNotFoundError."""

    def read(self, key: str) -> bytes: ...

    def write(self, key: str, data: bytes) -> None: ...

    def create(self, key: str, data: bytes) -> bool:
        """Write only if the key is free. Of several racing writers exactly one gets True."""

    def modified(self, key: str) -> datetime | None:
        """None if there is no such key."""

    def list(self, folder: str) -> dict[str, datetime]:
        """Every key under the folder, with the time it was last written."""

    def delete(self, key: str) -> None: ...

    def local_path(self, key: str) -> Path:
        """A file with the blob's bytes, for DuckDB to read."""


class FolderBlobs:
    def __init__(self, root: Path) -> None:
        if root.exists() and not root.is_dir():
            raise MultivacError(f"The store {root} is a file. Give a folder or an s3:// address.")
        self.root = root

    def read(self, key: str) -> bytes:
        return (self.root / key).read_bytes()

    def write(self, key: str, data: bytes) -> None:
        with self._staged(key, data) as staged:
            staged.replace(self.root / key)

    def create(self, key: str, data: bytes) -> bool:
        with self._staged(key, data) as staged:
            try:
                # Unlike a rename, a link refuses to replace its target.
                os.link(staged, self.root / key)
            except FileExistsError:
                return False
        return True

    def modified(self, key: str) -> datetime | None:
        try:
            return datetime.fromtimestamp((self.root / key).stat().st_mtime, UTC)
        except FileNotFoundError:
            return None

    def list(self, folder: str) -> dict[str, datetime]:
        keys = (path.relative_to(self.root).as_posix() for path in (self.root / folder).rglob("*") if path.is_file())
        return {key: time for key in keys if (time := self.modified(key))}

    def delete(self, key: str) -> None:
        path = self.root / key
        path.unlink(missing_ok=True)
        if key.count("/") > 1:
            with suppress(OSError):  # a shard's folder goes with its last file
                path.parent.rmdir()

    def local_path(self, key: str) -> Path:
        return self.root / key

    @contextmanager
    def _staged(self, key: str, data: bytes) -> Iterator[Path]:
        staged = self.root / "staging" / uuid.uuid4().hex
        staged.parent.mkdir(parents=True, exist_ok=True)
        (self.root / key).parent.mkdir(parents=True, exist_ok=True)
        try:
            with staged.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            yield staged
        finally:
            staged.unlink(missing_ok=True)
