"""A paper's LaTeX files as one byte string: a zip whose first member is the main file.

The reader sees nothing but the bundle, so no \\input can reach outside the paper.
"""

import io
import zipfile

from multivac_ops.reading.text import decode


def pack(main: str, files: dict[str, bytes]) -> bytes:
    """The same files give the same bytes, whenever and wherever they were saved."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files, key=lambda name: (name != main, name)):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return packed.getvalue()


def unpack(content: bytes) -> dict[str, str]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: decode(archive.read(name)) for name in archive.namelist()}
