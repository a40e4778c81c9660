"""What the reader knows about LaTeX's own commands and those of common packages, from commands.toml."""

import tomllib
import unicodedata
from importlib.resources import files

_TABLE = tomllib.loads(files(__package__).joinpath("commands.toml").read_text("utf-8"))
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega"  # noqa: E501


def _greek() -> dict[str, str]:
    letters: dict[str, str] = {}
    for name in _GREEK.split():
        small = unicodedata.lookup(f"GREEK SMALL LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
        for prefix in ("", "var", "up", "text"):
            letters |= {prefix + name: small, prefix + name.title(): small.upper()}
    return letters


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _by_name(shapes: dict[str, str]) -> dict[str, str]:
    return {name: shape for shape, names in shapes.items() for name in names.split()}


SYMBOLS = {f"\\{name}": text for name, text in (_greek() | _TABLE["symbols"]).items()}
ACCENTS: dict[str, str] = {f"\\{name}": mark for name, mark in _TABLE["accents"].items()}
ARGUMENTS = {f"\\{name}": shape for name, shape in _by_name(_TABLE["arguments"]).items()}
ENVIRONMENT_ARGUMENTS = _by_name(_TABLE["environment_arguments"])
HEADINGS = _commands(_TABLE["headings"])
REFERENCES = _commands(_TABLE["references"])
LENGTHS = _commands(_TABLE["lengths"])
OPERATORS = _commands(_TABLE["operators"])
FORMULA_ENVIRONMENTS = frozenset(_TABLE["formula_environments"].split())
TABLE_ENVIRONMENTS = frozenset(_TABLE["table_environments"].split())
SKIPPED_ENVIRONMENTS = frozenset(_TABLE["skipped_environments"].split())
# A paper that redefines one of these changes how it looks, not what it means.
FIXED = HEADINGS | _commands(_TABLE["fixed"])
FIXED_ENVIRONMENTS = FORMULA_ENVIRONMENTS | TABLE_ENVIRONMENTS | SKIPPED_ENVIRONMENTS | {"abstract", "document"}
