"""Each step's version is part of its shards' names. Raise one when the step's output changes: the next run then
redoes that step and those after it, and nothing else."""

from multivac_ops import vocabulary
from multivac_ops.language.spacy_model import model_version
from multivac_ops.settings import Settings
from multivac_ops.store.keys import shard_name

READ = "1"
PARSE = "1"
EXTRACT = "1"
FIT = "1"
APPLY = "1"


def extract_version() -> str:
    return f"{EXTRACT} {vocabulary.VERSION}"


def fit_version() -> str:
    # A fit is over terms, so it is stale once terms are made another way.
    return f"{FIT} {extract_version()}"


def shards_of(batch: str, settings: Settings) -> dict[str, str]:
    """Step -> the shard that it makes of this batch."""
    read = shard_name("read", READ, batch)
    parse = shard_name("parse", PARSE, model_version(settings), read)
    return {"read": read, "parse": parse, "extract": shard_name("extract", extract_version(), parse)}
