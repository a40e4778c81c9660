"""Extract: a batch's trees become atoms, relations, claims and terms."""

from dataclasses import fields
from itertools import groupby

from multivac_ops.language.tree import Tree
from multivac_ops.ontology.statements import TABLES, statements
from multivac_ops.steps.versions import shards_of
from multivac_ops.store.counts import Counts
from multivac_ops.store.shards import Row, Tables, make_once, read_rows
from multivac_ops.store.store import Store

TREE_COLUMNS = [field.name for field in fields(Tree)]


def extract(store: Store, batch: str) -> Counts:
    shards = shards_of(batch, store.settings)
    return make_once(store, shards["extract"], lambda: _extract(store, batch, shards["parse"]))


def _extract(store: Store, batch: str, parse: str) -> tuple[Tables, Counts]:
    tables: dict[str, list[Row]] = {name: [] for name in TABLES}
    papers = 0
    for digest, rows in groupby(read_rows(store, parse, "sentences"), key=lambda row: row["digest"]):
        papers += 1
        key = {"batch": batch, "digest": digest}
        sentences = [(row["kind"], Tree(*(row[column] for column in TREE_COLUMNS))) for row in rows]
        for name, made in statements(sentences).items():
            tables[name] += (key | row for row in made)
    return tables, Counts(papers, len(tables["claims"]))
