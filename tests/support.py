"""Helpers that make inputs and run the command."""

import io
import json
import os
import re
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil

from multivac_ops.settings import load_settings
from multivac_ops.standalone.client import AirflowClient
from multivac_ops.standalone.ports import free_port
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.store.store import Store

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "multivac_ops" / "sample"
SAMPLE_PAPERS = 13
SHARED = Path(os.environ.get("MULTIVAC_SHARED", ROOT.parent / "shared")).resolve()


def open_store(address, **options):
    return Store(load_settings(store=str(address), **{"workers": 1} | options))


def write_abstracts(path, *abstracts):
    """A string becomes a record with an id and a title of its own."""
    records = [
        {"id": f"{path.stem}-{number}", "title": f"Paper {number}", "abstract": item} if isinstance(item, str) else item
        for number, item in enumerate(abstracts)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def latex(body, preamble="", title="A title"):
    return (
        f"\\documentclass{{article}}\n{preamble}\n\\title{{{title}}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def jats(body, meta="", title="A title"):
    return (
        '<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><front><article-meta>'
        f"{meta}<title-group><article-title>{title}</article-title></title-group>"
        f"</article-meta></front><body>{body}</body></article>"
    )


def all_tables(store):
    knowledge = KnowledgeBase(store)
    return {name: knowledge.rows(f"FROM {name} ORDER BY ALL") for name in knowledge.names}


def command(*words):
    return [sys.executable, "-m", "multivac_ops", *map(str, words)]


def multivac(*words, **options):
    return subprocess.run(command(*words), capture_output=True, text=True, timeout=300, check=False, **options)


def multivac_json(*words, **options):
    done = multivac(*words, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def tar(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


@contextmanager
def running_up(folder, *options, environment=None):
    (folder / "multivac.toml").write_text("retry_delay_seconds = 1\nworkers = 2\n")
    port = free_port()
    environment = os.environ | (environment or {})
    process = psutil.Popen(
        command("up", "--port", port, *options), cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    )
    try:
        printed = "".join(process.stdout.readline() for _ in range(7))
        url, user, password = re.search(r"ready at (\S+)\s+Login: +(\S+)\s+Password: (\S+)", printed).groups()
        client, store = AirflowClient(url, user, password), open_store(folder / "multivac-data/store")
        yield SimpleNamespace(
            process=process, folder=folder, port=port, url=url, client=client, store=store, check=lambda: None
        )
    finally:
        if process.poll() is None:
            process.terminate()
        process.communicate(timeout=60)
