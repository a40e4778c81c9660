"""Commands that start Airflow."""

import os
import shlex
import sys
import time
from collections import defaultdict
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from multivac_ops.cli import output
from multivac_ops.cli.options import Config, StoreOption, Workers
from multivac_ops.errors import MultivacError

SAMPLE = Path(__file__).parents[1] / "sample"
SAMPLE_QUESTIONS = [
    "Does vaccination reduce transmission?",
    "Does humidity reduce transmission?",
    "What causes marsh fever?",
    "Do masks prevent measles?",
]
FICTIONAL = "The sample papers are FICTIONAL. Their diseases, places and findings were made up for this demo."
DEMO_EVIDENCE = 3

AirflowHome = Annotated[Path | None, typer.Option(help="The folder for Airflow's database and logs.")]


def up(
    store: StoreOption = None,
    port: Annotated[int | None, typer.Option(help="The port of Airflow's pages, on 127.0.0.1 (8080).")] = None,
    papers: Annotated[Path | None, typer.Option(help="A folder to read every night, in place of arXiv.")] = None,
    nightly: Annotated[bool | None, typer.Option(help="Whether to take in new papers every night (yes).")] = None,
    airflow_home: AirflowHome = None,
    workers: Workers = None,
    config: Config = None,
) -> None:
    """Run Airflow with MULTIVAC's DAGs on this machine, until Ctrl-C."""
    _need_airflow()
    from multivac_ops.settings import load_settings
    from multivac_ops.standalone.home import USER
    from multivac_ops.standalone.server import running_airflow
    from multivac_ops.store.store import Store

    settings = load_settings(
        config, store=store, port=port, papers=papers, nightly=nightly, airflow_home=airflow_home, workers=workers
    )
    if settings.papers and not settings.papers.exists():
        raise MultivacError(f"No such file or folder: {settings.papers}")
    Store(settings).snapshots.latest()  # a store that cannot be used should fail here, not in a task
    output.warn("Starting Airflow...")
    with suppress(KeyboardInterrupt), running_airflow(settings) as airflow:
        output.say(f"Airflow is ready at {airflow.home.url}")
        output.say(f"  Login:    {USER}\n  Password: {airflow.home.password}")
        output.say(f"  Store:    {settings.store}\n  Logs:     {airflow.home.logs}")
        source = settings.papers or f"{', '.join(settings.categories)} on arXiv"
        output.say(f"  Nightly:  {source if settings.nightly else 'off'}")
        output.say("To add papers, trigger multivac_ingest with ids, dates or paths. Press Ctrl-C to stop.")
        while True:
            airflow.check()
            time.sleep(1)
    output.warn("Airflow has stopped.")


def run_airflow(context: typer.Context, airflow_home: AirflowHome = None, config: Config = None) -> None:
    """Run Airflow's own command on the Airflow of `multivac up`, as in: multivac airflow backfill create ..."""
    _need_airflow()
    from multivac_ops.settings import load_settings
    from multivac_ops.standalone.home import Home

    settings = load_settings(config, airflow_home=airflow_home)
    if not (settings.airflow_home / "airflow.db").exists():
        raise MultivacError(f"There is no Airflow in {settings.airflow_home}. Run `multivac up` first.")
    os.execve(sys.executable, [sys.executable, "-m", "airflow", *context.args], Home(settings).environment())


def demo(
    papers: Annotated[Path | None, typer.Argument(help="Your papers. By default, a fictional sample.")] = None,
    workers: Workers = None,
    config: Config = None,
) -> None:
    """Take papers through both DAGs under a real Airflow, and answer a few questions."""
    _need_airflow()
    from multivac_ops.answers.ask import ask
    from multivac_ops.answers.suggestions import example_answers
    from multivac_ops.language.spacy_model import model_folder
    from multivac_ops.settings import DATA_FOLDER, load_settings
    from multivac_ops.sources.folders import absolute, find_inputs
    from multivac_ops.standalone.ports import free_port
    from multivac_ops.standalone.runs import run_both_dags
    from multivac_ops.standalone.server import running_airflow
    from multivac_ops.store.keys import digest
    from multivac_ops.store.queries import KnowledgeBase
    from multivac_ops.store.status import store_status
    from multivac_ops.store.store import Store

    next(find_inputs([papers or SAMPLE]))  # a wrong path should fail before Airflow starts
    path = absolute(papers or SAMPLE)
    # Each corpus has a store of its own, so that fiction never gets among real papers.
    folder = DATA_FOLDER / "demo" / (f"papers-{digest(str(path))[:8]}" if papers else "fictional-sample")
    settings = load_settings(
        config,
        store=str(folder / "store"),
        airflow_home=folder / "airflow",
        port=free_port(),
        nightly=False,
        workers=workers,
    ).model_copy(update={"papers": None})
    output.warn("Getting the parser model and starting Airflow...")
    if settings.parser == "spacy":
        model_folder(settings)
    with running_airflow(settings) as airflow, output.progress_bars() as bars:
        run_both_dags(airflow, [path], lambda dag, tasks: _show_tasks(bars, dag, tasks))

    store = Store(settings)
    knowledge = KnowledgeBase(store)
    output.warn_quarantined(store_status(store)["quarantined"])
    output.say(f"\nThe knowledge base has {knowledge.snapshot.corpus.papers:,} papers. {'' if papers else FICTIONAL}")
    answers = (
        example_answers(knowledge, DEMO_EVIDENCE)
        if papers
        else [ask(knowledge, question, DEMO_EVIDENCE) for question in SAMPLE_QUESTIONS]
    )
    for answer in answers:
        output.say(f"\n=== {answer.question}")
        output.print_answer(answer)
    _show_next(folder, answers[0].question if answers else SAMPLE_QUESTIONS[0])


def _show_tasks(bars: output.Bars, dag: str, tasks: list[dict[str, Any]]) -> None:
    states = defaultdict(list)
    for task in sorted(tasks, key=lambda task: -(task["priority_weight"] or 0)):
        states[task["task_id"]].append(task["state"])
    for name, own in states.items():
        note = "failed" if "failed" in own else "nothing new" if "skipped" in own else ""
        bars(f"{dag} {name}", sum(state in {"success", "skipped"} for state in own), len(own), note)


def _show_next(folder: Path, question: str) -> None:
    script = Path(sys.executable).with_name("multivac")
    command = shlex.quote(str(script.relative_to(Path.cwd()) if script.is_relative_to(Path.cwd()) else script))
    store = f"--store {folder / 'store'}"
    output.say("\nWhat to try next")
    output.say(f"  Ask a question:       {command} ask {shlex.quote(question)} {store}")
    output.say(f"  See these runs:       {command} up --no-nightly {store} --airflow-home {folder / 'airflow'}")
    output.say(f"  Read your own papers: {command} build PATH")
    output.say(f"  Get 50 from arXiv:    {command} fetch")


def _need_airflow() -> None:
    if not find_spec("airflow"):
        raise MultivacError("This command needs Airflow. Install MULTIVAC with its [airflow] extra.")
