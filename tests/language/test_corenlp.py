"""Against the real server, started by `multivac corenlp`."""

import os
import shutil
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import psutil
import pytest
import requests

from multivac_ops.answers.ask import ask
from multivac_ops.errors import UnavailableError
from multivac_ops.language.choice import load_parser
from multivac_ops.language.corenlp.client import CoreNlpModel
from multivac_ops.language.graph import Graph
from multivac_ops.language.logic import atoms
from multivac_ops.language.tree import Prose
from multivac_ops.settings import load_settings
from multivac_ops.standalone.ports import free_port
from multivac_ops.steps.build import build
from multivac_ops.store.queries import KnowledgeBase
from tests.support import SAMPLE, SAMPLE_PAPERS, command, open_store

pytestmark = pytest.mark.skipif(
    not (shutil.which("javac") and shutil.which("mvn")), reason="CoreNLP needs a JDK and Maven"
)


@pytest.fixture(scope="module")
def server():
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with psutil.Popen(
        command("corenlp"), env=os.environ | {"MULTIVAC_CORENLP_URL": url}, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert "ready" in process.stdout.readline()
            yield SimpleNamespace(
                process=process,
                port=port,
                url=url,
                parser=load_parser(load_settings(parser="corenlp", corenlp_url=url)),
            )
        finally:
            if process.poll() is None:
                process.kill()


@pytest.mark.parametrize(
    "sentence",
    [
        "The transmission was reduced by the closures.",
        "The virus is dangerous.",
        "The cases fell because of the lockdown.",
        "We study a drug that blocks the virus.",
        "We tested doctors, nurses and porters (n = 40).",
    ],
)
def test_both_parsers_give_the_same_edges(server, parser, sentence):
    def edges(chosen):
        [[tree]] = chosen.parse([Prose(sentence)])
        return {atom for atom in atoms(Graph(tree)) if atom.first < 8 and (atom.second or 0) < 8}

    assert edges(server.parser) == edges(parser)


def test_odd_characters_and_many_batches_keep_their_places(server):
    passages = [Prose(f"Town {n} 🦠 is 100% at a+b <i> & β, “so” \\ -LRB- 𝑑.") for n in range(700)]
    for passage, [tree] in zip(passages, server.parser.parse(passages), strict=True):
        assert tree.lemmas[1] == tree.word(1) == passage.text.split()[1]


def test_the_setting_reparses_a_store_and_the_same_rules_answer(server, tmp_path):
    build(open_store(tmp_path), [SAMPLE])
    store = open_store(tmp_path, parser="corenlp", corenlp_url=server.url)
    built = build(store, [SAMPLE])
    assert (built.steps["read"].skipped, built.steps["parse"].skipped) == (SAMPLE_PAPERS, 0)
    questions = [
        "Does vaccination reduce transmission?",
        "Does humidity reduce transmission?",
        "What causes marsh fever?",
    ]
    assert [ask(KnowledgeBase(store), question).answer for question in questions] == [
        "yes",
        "mixed",
        "Palustria viridis",
    ]


def test_a_busy_server_is_asked_again(server):
    statuses = [503, 500]

    class Flaky(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(statuses.pop() if statuses else 200)
            self.end_headers()
            self.wfile.write(requests.post(server.url + self.path, body, timeout=60).content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Flaky) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        [analysis] = CoreNlpModel(f"http://127.0.0.1:{proxy.server_port}").analyse([["It", "works"]])
        proxy.shutdown()
    assert (analysis.relations, statuses) == (["nsubj", "root"], [])


def test_it_listens_on_loopback_alone_and_stops_with_its_command(server):
    [java] = server.process.children()
    listening = {
        (c.laddr.ip.removeprefix("::ffff:"), c.laddr.port) for c in java.net_connections() if c.status == "LISTEN"
    }
    assert listening == {("127.0.0.1", server.port)}
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(30) == 0
    java.wait(30)
    with pytest.raises(UnavailableError, match="Start it with `multivac corenlp`"):
        list(CoreNlpModel(server.url, retries=0).analyse([["Hello"]]))
