"""Content hashes, which name everything in the store that never changes."""

import hashlib


def digest(*parts: str | bytes) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="backslashreplace") if isinstance(part, str) else part
        hasher.update(len(data).to_bytes(8))  # so that ("ab", "c") and ("a", "bc") differ
        hasher.update(data)
    return hasher.hexdigest()[:32]


def shard_name(step: str, *inputs: str) -> str:
    """`inputs` must cover all that the shard depends on, the step's version included."""
    return f"{step}/{digest(step, *inputs)}"
