import os
import uuid

import boto3
import pytest
from hypothesis import settings
from moto.server import ThreadedMotoServer

from multivac_ops.language.choice import load_parser
from multivac_ops.language.graph import Graph
from multivac_ops.language.tree import Prose
from multivac_ops.settings import load_settings
from multivac_ops.steps.build import build
from multivac_ops.store.queries import KnowledgeBase
from tests.arxiv_standin import running_standin
from tests.support import ROOT, SAMPLE, SHARED, open_store, write_abstracts

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No settings of the developer's, and no way to reach the real arXiv, AWS or its metadata address."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("MULTIVAC_", "AWS_", "AIRFLOW")):
                patch.delenv(name)
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        for name, value in {
            "MULTIVAC_CACHE": str(ROOT / ".venv" / "cache"),
            "AIRFLOW_HOME": str(tmp_path_factory.mktemp("airflow-home")),
            # Nothing listens there. Tests that want arXiv start the stand-in.
            "MULTIVAC_ARXIV_URL": "http://127.0.0.1:9",
            "MULTIVAC_ARXIV_OAI_URL": "http://127.0.0.1:9/oai",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_CONFIG_FILE": os.devnull,
        }.items():
            patch.setenv(name, value)
        server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        server.start()
        patch.setenv("AWS_ENDPOINT_URL", "http://{}:{}".format(*server.get_host_and_port()))
        yield
        server.stop()


@pytest.fixture
def bucket():
    name = f"test-{uuid.uuid4().hex}"
    boto3.client("s3").create_bucket(Bucket=name)
    return name


@pytest.fixture
def store(tmp_path):
    return open_store(tmp_path / "store")


@pytest.fixture(params=["folder", "s3"])
def any_store(request, tmp_path):
    if request.param == "folder":
        # Characters that a glob or an SQL string would take for its own.
        return open_store(tmp_path / "it's [a] store=1*")
    return open_store(f"s3://{request.getfixturevalue('bucket')}/a/store")


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    """For reading only."""
    store = open_store(tmp_path_factory.mktemp("sample") / "store")
    build(store, [SAMPLE])
    return store


@pytest.fixture
def corpus(store, tmp_path):
    def built(*abstracts):
        build(store, [write_abstracts(tmp_path / "papers.jsonl", *abstracts)])
        return KnowledgeBase(store)

    return built


@pytest.fixture(scope="session")
def parser():
    return load_parser(load_settings())


@pytest.fixture(scope="session")
def graph_of(parser):
    def parsed(sentence):
        [[tree]] = parser.parse([Prose(sentence)])
        return Graph(tree)

    return parsed


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "papers").is_dir():
        pytest.skip(f"the real papers are not in {SHARED}; set MULTIVAC_SHARED")
    return SHARED


@pytest.fixture
def arxiv():
    with running_standin() as standin:
        yield standin
