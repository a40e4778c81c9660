"""Files on a disk or inside an archive, seen alike."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from multivac_ops.errors import DamagedError, UnreadableError
from multivac_ops.reading import limits

ARCHIVE_ENDINGS = (".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tar", ".zip", ".gz", ".bz2", ".xz")
DECOMPRESSORS: dict[str, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
SIGNATURES = {b"%PDF": ".pdf", b"\x1f\x8b": ".gz", b"PK\x03\x04": ".zip"}


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # a member's is its archive's path and then its own name
    real: PurePosixPath  # with symbolic links followed
    load: Callable[[int], bytes]
    sniffed_ending: str | None = None

    @property
    def ending(self) -> str:
        if self.sniffed_ending:
            return self.sniffed_ending
        name = self.path.name.lower()
        return next((ending for ending in ARCHIVE_ENDINGS if name.endswith(ending)), self.path.suffix.lower())

    def read(self, limit: int = limits.FILE_BYTES) -> bytes:
        try:
            content = self.load(limit)
        except OSError as error:
            raise UnreadableError(f"cannot open the file: {error.strerror}") from error
        limits.check(len(content), limit, "bytes")
        if not content:
            raise UnreadableError("the file is empty")
        return content


def sniffed(file: File) -> File:
    """arXiv's downloads have no ending, or only seem to have one: 2001.10530v2."""
    if not file.ending[1:2].isalpha():
        with suppress(UnreadableError):
            content = file.read()
            endings = [ending for signature, ending in SIGNATURES.items() if content.startswith(signature)]
            return replace(file, sniffed_ending=next(iter(endings), ".tar" if content[257:262] == b"ustar" else None))
    return file


def on_disk(path: Path) -> File:
    def load(limit: int) -> bytes:
        limits.check(path.stat().st_size, limit, "bytes")
        if not path.is_file():
            raise UnreadableError("not a regular file")
        return path.read_bytes()

    return File(PurePosixPath(path), PurePosixPath(os.path.realpath(path)), load)


def walk(folder: Path, excluded: Collection[Path] = (), depth: int | None = None) -> list[File]:
    """Every file under a folder but the hidden. A subfolder that cannot be listed stands as an unreadable file."""
    found: list[File] = []
    seen = set(excluded)

    def refuse(error: OSError, _: int) -> bytes:
        raise error

    def unlisted(error: OSError) -> None:
        path = PurePosixPath(error.filename, "*.pdf")
        found.append(File(path, path, partial(refuse, error)))

    for parent, folders, names in os.walk(folder, onerror=unlisted, followlinks=True):
        here = Path(parent)
        repeated = here.resolve() in seen
        seen.add(here.resolve())
        if repeated or (depth is not None and len(here.relative_to(folder).parts) > depth):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        found += (on_disk(here / name) for name in sorted(names) if not _is_hidden(name))
    return found


def unpack(archive: File) -> list[File]:
    """The members stay in memory: nothing is written to disk, so no name can lead anywhere."""
    files = []
    try:
        for name, content in _members(archive):
            parts = [part for part in name.replace("\\", "/").split("/") if part not in {"", ".", ".."}]
            if parts and not any(map(_is_hidden, parts)):
                files.append(in_memory(archive.path.joinpath(*parts), content))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError) as error:
        raise DamagedError(f"the archive is damaged, cut short or locked: {str(error).splitlines()[0]}") from error
    return sorted(files, key=lambda file: file.path)


def in_memory(path: PurePosixPath, content: bytes) -> File:
    return File(path, path, lambda _: content)


def _members(archive: File) -> Iterator[tuple[str, bytes]]:
    packed = io.BytesIO(archive.read(limits.LIST_BYTES))
    if archive.ending == ".zip":
        with zipfile.ZipFile(packed) as zipped:
            entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
            _check(len(entries), sum(entry.file_size for entry in entries))
            yield from ((entry.filename, zipped.read(entry)) for entry in entries)
    elif archive.ending in DECOMPRESSORS and not tarfile.is_tarfile(packed):
        packed.seek(0)
        content = DECOMPRESSORS[archive.ending](packed).read(limits.UNPACKED_BYTES + 1)
        _check(1, len(content))
        yield archive.path.name.removesuffix(archive.ending), content
    else:
        with tarfile.open(fileobj=packed) as tar:
            unpacked = 0
            for count, member in enumerate(tar, 1):
                unpacked += member.size
                _check(count, unpacked)
                if member.isfile() and (stream := tar.extractfile(member)):
                    yield member.name, stream.read()
            # tarfile takes a cut between two members for the end. Reading on makes the decompressor check.
            if tar.fileobj:
                tar.fileobj.read(limits.MEGABYTE)


def _check(members: int, unpacked: int) -> None:
    limits.check(members, limits.ARCHIVE_MEMBERS, "files in an archive")
    limits.check(unpacked, limits.UNPACKED_BYTES, "unpacked bytes")


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in {"__MACOSX", "__pycache__"}
