"""Parse: a batch's prose becomes sentences with dependency trees."""

from collections import Counter, defaultdict

from multivac_ops.language.choice import load_parser
from multivac_ops.language.tree import Prose
from multivac_ops.steps.versions import shards_of
from multivac_ops.store.counts import Counts
from multivac_ops.store.shards import Tables, make_once, read_rows
from multivac_ops.store.store import Store

NOT_SENTENCES = {"heading", "table"}


def parse(store: Store, batch: str) -> Counts:
    shards = shards_of(batch, store.settings)
    return make_once(store, shards["parse"], lambda: _parse(store, batch, shards["read"]))


def _parse(store: Store, batch: str, read: str) -> tuple[Tables, Counts]:
    formulas = defaultdict(list)
    for row in read_rows(store, read, "formulas", ["digest", "passage", "start", "end"]):
        formulas[row["digest"], row["passage"]].append((row["start"], row["end"]))
    passages = [row for row in read_rows(store, read, "passages") if row["kind"] not in NOT_SENTENCES]
    prose = [Prose(row["text"], formulas[row["digest"], row["passage"]]) for row in passages]
    sentences = []
    numbers: Counter[str] = Counter()
    for passage, trees in zip(passages, load_parser(store.settings).parse(prose) if prose else [], strict=True):
        for tree in trees:
            sentences.append(passage | vars(tree) | {"sentence": numbers[passage["digest"]]})
            numbers[passage["digest"]] += 1
    return {"sentences": sentences}, Counts(len(numbers), len(sentences))
