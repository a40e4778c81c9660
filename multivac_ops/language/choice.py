"""The parser that the settings choose."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from multivac_ops.language.corenlp.client import VERSION, CoreNlpModel
from multivac_ops.language.spacy_model import model_folder, model_version
from multivac_ops.settings import Settings

if TYPE_CHECKING:
    from multivac_ops.language.parser import Parser


def parser_version(settings: Settings) -> str:
    return f"corenlp {VERSION}" if settings.parser == "corenlp" else model_version(settings)


def load_parser(settings: Settings) -> "Parser":
    return _load(settings.corenlp_url if settings.parser == "corenlp" else model_folder(settings))


@cache
def _load(model: str | Path) -> "Parser":
    # spaCy takes a second to import, which a run with nothing to parse should not pay.
    from multivac_ops.language.parser import Parser
    from multivac_ops.language.spacy_parser import SpacyModel

    return Parser(SpacyModel(model) if isinstance(model, Path) else CoreNlpModel(model))
