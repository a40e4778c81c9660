"""Tags and trees from a CoreNLP server."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from multivac_ops.errors import UnavailableError
from multivac_ops.language.tree import Analysis

VERSION = "4.5.10"  # as in pom.xml
# A stock server refuses more than 100,000 characters.
BATCH_CHARACTERS = 30_000
TIMEOUT_SECONDS = 300
# Sentences and words are already split, so that both parsers see the same ones.
PROPERTIES = {
    "annotators": "tokenize,pos,lemma,depparse",
    "tokenize.whitespace": "true",
    "ssplit.eolonly": "true",
    "outputFormat": "conll",
    "output.columns": "lemma,pos,headidx,deprel",
}
RENAMED = {"ROOT": "root", "obl:npmod": "obl:unmarked", "obl:tmod": "obl:unmarked"}
SPACE = re.compile(r"[\s\u180e]")


class CoreNlpModel:
    def __init__(self, url: str, retries: int = 5) -> None:
        self.url = url
        self.session = requests.Session()
        retry = Retry(retries, backoff_factor=0.5, status_forcelist=[429, 500, 502, 503, 504], allowed_methods=["POST"])
        self.session.mount(url, HTTPAdapter(max_retries=retry))

    def analyse(self, sentences: Iterable[list[str]]) -> Iterator[Analysis]:
        batch: list[list[str]] = []
        size = 0
        for words in sentences:
            batch.append(words)
            size += sum(map(len, words)) + len(words)
            if size >= BATCH_CHARACTERS:
                yield from self._request(batch)
                batch, size = [], 0
        if batch:
            yield from self._request(batch)

    def _request(self, batch: list[list[str]]) -> Iterator[Analysis]:
        text = "\n".join(" ".join(SPACE.sub("_", word) for word in words) for words in batch)
        try:
            reply = self.session.post(
                self.url,
                params={"properties": json.dumps(PROPERTIES)},
                data=text.encode(),
                headers={"Content-Type": "text/plain; charset=utf-8"},
                timeout=TIMEOUT_SECONDS,
            )
            reply.raise_for_status()
        except requests.RequestException as error:
            cause = "does not answer" if isinstance(error, requests.ConnectionError) else f"failed ({error})"
            raise UnavailableError(f"CoreNLP at {self.url} {cause}. Start it with `multivac corenlp`.") from error
        parsed: list[list[Any]] = [
            [line.split("\t") for line in block.split("\n")]
            for block in reply.content.decode().strip("\n").split("\n\n")
        ]
        if list(map(len, parsed)) != list(map(len, batch)) or any(len(row) != 4 for rows in parsed for row in rows):
            raise UnavailableError(f"The server at {self.url} did not return the words sent. Is it CoreNLP {VERSION}?")
        for rows in parsed:
            lemmas, tags, heads, relations = zip(*rows, strict=True)
            yield Analysis(
                [lemma.lower() for lemma in lemmas],
                list(tags),
                [int(head) - 1 for head in heads],
                [RENAMED.get(relation, relation) for relation in relations],
            )
