import pytest

from multivac_ops.errors import MultivacError, UnavailableError
from tests.support import open_store


def test_write_read_list_delete(any_store):
    blobs = any_store.blobs
    blobs.write("a/b/c", b"one")
    blobs.write("ab/d", b"two")
    assert blobs.read("a/b/c") == blobs.local_path("a/b/c").read_bytes() == b"one"
    assert list(blobs.list("a")) == ["a/b/c"]
    blobs.delete("a/b/c")
    assert blobs.modified("a/b/c") is None
    with pytest.raises(FileNotFoundError):
        blobs.read("a/b/c")


def test_create_never_overwrites(any_store):
    assert any_store.blobs.create("a/key", b"first")
    assert not any_store.blobs.create("a/key", b"second")
    assert any_store.blobs.read("a/key") == b"first"


def test_a_missing_bucket_is_named():
    with pytest.raises(UnavailableError, match=r"s3://no-such-bucket/x.*does not exist"):
        open_store("s3://no-such-bucket/x").current_snapshot()


def test_a_file_is_not_a_store(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MultivacError, match="is a file"):
        open_store(tmp_path / "file")
