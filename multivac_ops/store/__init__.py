"""Immutable shards and numbered manifests, in a folder or on S3."""
