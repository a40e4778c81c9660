"""`multivac snapshots`."""

from datetime import timedelta
from typing import Annotated, Any

import typer

from multivac_ops.cli import output
from multivac_ops.cli.options import Config, Json, StoreOption, open_store

app = typer.Typer(help="List, restore and prune a store's snapshots. Alone, it lists them.")


@app.callback(invoke_without_command=True)
def snapshots(context: typer.Context, store: StoreOption = None, config: Config = None, as_json: Json = False) -> None:
    # Options given before the subcommand are its defaults: otherwise they would be ignored, and another store pruned.
    given: dict[str, Any] = {"store": store, "config": config, "as_json": as_json}
    context.default_map = dict.fromkeys(["list", "restore", "prune"], given)
    if not context.invoked_subcommand:
        list_snapshots(**given)


@app.command("list")
def list_snapshots(store: StoreOption = None, config: Config = None, as_json: Json = False) -> None:
    """List the snapshots. The last is the current one."""
    opened = open_store(config, store=store)
    current = opened.current_snapshot()
    rows = [
        {
            "number": snapshot.number,
            "created": snapshot.created.isoformat(timespec="seconds"),
            "papers": snapshot.corpus.papers,
            "quarantined": snapshot.corpus.quarantined,
            "fitted_on": snapshot.fit.papers,
            "restored_from": snapshot.restored_from,
            "format_version": snapshot.format_version,
            "current": snapshot.number == current.number,
        }
        for snapshot in map(opened.snapshots.get, opened.snapshots.numbers())
    ]
    if as_json:
        output.print_json({"snapshots": rows})
        return
    line = "{number:>6}  {created:25}  {papers:>8}  {quarantined:>11}  {fitted_on:>9}"
    output.say(
        line.format(
            number="number", created="created", papers="papers", quarantined="quarantined", fitted_on="fitted on"
        )
    )
    for row in rows:
        restored = f"  restored from {row['restored_from']}" if row["restored_from"] else ""
        output.say(line.format(**row) + restored + ("  (current)" if row["current"] else ""))


@app.command()
def restore(
    number: Annotated[int, typer.Argument(help="As listed.")],
    store: StoreOption = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Make an older snapshot current again. The later ones stay, so this can be undone."""
    from multivac_ops.store import upkeep

    snapshot = upkeep.restore(open_store(config, store=store), number)
    if as_json:
        output.print_json({"snapshot": snapshot.number, "restored_from": number, "papers": snapshot.corpus.papers})
    else:
        output.say(f"Snapshot {number} is current again, as snapshot {snapshot.number}.")


@app.command()
def prune(
    keep: Annotated[int, typer.Option(min=1, help="How many of the latest snapshots to keep.")] = 7,
    grace_hours: Annotated[
        float, typer.Option(min=0, max=1e6, help="Spare files younger than this: a running build may need them.")
    ] = 24,
    store: StoreOption = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Delete old snapshots, and the files that only they needed."""
    from multivac_ops.store import upkeep

    pruned = upkeep.prune(open_store(config, store=store), keep, timedelta(hours=grace_hours))
    if as_json:
        output.print_json({"pruned": pruned.snapshots, "files": pruned.files})
    else:
        output.say(f"Deleted {len(pruned.snapshots)} snapshots and {pruned.files} files.")
