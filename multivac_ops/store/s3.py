"""Blobs in an S3 bucket. Credentials, region and endpoint come from boto3's usual sources."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, ParamValidationError

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.store.blobs import FolderBlobs
from multivac_ops.store.keys import digest

MISSING = {"NoSuchKey", "404"}
LOST_RACE = {"PreconditionFailed", "ConditionalRequestConflict"}


class S3Blobs:
    def __init__(self, address: str, cache: Path) -> None:
        self.address = address
        self.bucket, _, prefix = address.removeprefix("s3://").partition("/")
        self.prefix = f"{prefix}/" if prefix else ""
        with self._explained(""):
            self.client = boto3.client("s3", config=Config(retries={"mode": "standard"}, connect_timeout=10))
        self.copies = FolderBlobs(cache / "s3" / digest(self.client.meta.endpoint_url, address))

    def read(self, key: str) -> bytes:
        with self._explained(key):
            return self.client.get_object(Bucket=self.bucket, Key=self.prefix + key)["Body"].read()

    def write(self, key: str, data: bytes) -> None:
        with self._explained(key):
            self.client.put_object(Bucket=self.bucket, Key=self.prefix + key, Body=data)

    def create(self, key: str, data: bytes) -> bool:
        try:
            with self._explained(key):
                self.client.put_object(Bucket=self.bucket, Key=self.prefix + key, Body=data, IfNoneMatch="*")
        except FileExistsError:
            return False
        return True

    def modified(self, key: str) -> datetime | None:
        try:
            with self._explained(key):
                return self.client.head_object(Bucket=self.bucket, Key=self.prefix + key)["LastModified"]
        except FileNotFoundError:
            return None

    def list(self, folder: str) -> dict[str, datetime]:
        with self._explained(folder):
            paginator = self.client.get_paginator("list_objects_v2")
            return {
                entry["Key"].removeprefix(self.prefix): entry["LastModified"]
                for page in paginator.paginate(Bucket=self.bucket, Prefix=f"{self.prefix}{folder}/")
                for entry in page.get("Contents", [])
            }

    def delete(self, key: str) -> None:
        with self._explained(key):
            self.client.delete_object(Bucket=self.bucket, Key=self.prefix + key)
        self.copies.delete(key)

    def local_path(self, key: str) -> Path:
        # Only shards are asked for, and a shard never changes, so a copy never goes stale.
        if not self.copies.modified(key):
            self.copies.write(key, self.read(key))
        return self.copies.local_path(key)

    @contextmanager
    def _explained(self, key: str) -> Iterator[None]:
        try:
            yield
        except ParamValidationError as error:
            raise MultivacError(f"The store {self.address} does not name a valid bucket.") from error
        except ClientError as error:
            code = error.response["Error"]["Code"]
            if code in MISSING:
                raise FileNotFoundError(f"{self.address}/{key} does not exist") from error
            if code in LOST_RACE:
                raise FileExistsError(key) from error
            raise UnavailableError(f"Cannot use the store {self.address}: {error}") from error
        except BotoCoreError as error:
            raise UnavailableError(f"Cannot use the store {self.address}: {error}") from error
