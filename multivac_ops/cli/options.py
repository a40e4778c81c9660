"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from multivac_ops.store.store import Store

Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Files, archives, LaTeX folders, or folders of those.", readable=False),
]
StoreOption = Annotated[str | None, typer.Option("--store", help="A folder or an s3:// address.", metavar="STORE")]
Config = Annotated[Path | None, typer.Option("--config", help="A settings file, in place of ./multivac.toml.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Workers = Annotated[int | None, typer.Option("--workers", help="Processes to work with. By default, one a core.")]
QuarantineShare = Annotated[
    float | None, typer.Option("--max-quarantined-share", help="Fail above this share of unreadable papers (0.2).")
]


def open_store(config: Path | None, **options: Any) -> "Store":
    from multivac_ops.settings import load_settings
    from multivac_ops.store.store import Store

    return Store(load_settings(config, **options))
