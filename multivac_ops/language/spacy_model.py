"""Getting spaCy's English model. Its makers do not publish it on PyPI; conda-forge has it."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from multivac_ops.errors import MultivacError, UnavailableError
from multivac_ops.language.conda_forge import unpacked
from multivac_ops.settings import Settings
from multivac_ops.store.keys import digest

NAME = "en_core_web_sm"
VERSION = "3.8.0"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def model_version(settings: Settings) -> str:
    """Whatever decides how a sentence is parsed. It is known without loading or fetching anything."""
    release = _spacy_release()
    if not settings.parser_model:
        return f"spacy {release} {NAME} {VERSION}"
    try:
        return f"spacy {release} {digest((settings.parser_model / 'meta.json').read_bytes())}"
    except OSError as error:
        raise MultivacError(
            f"parser_model = {settings.parser_model} is not a spaCy model: it has no meta.json"
        ) from error


@cache
def _spacy_release() -> str:
    """Asked for once a batch, and each look-up searches the installed packages."""
    return ".".join(version("spacy").split(".")[:2])


def model_folder(settings: Settings) -> Path:
    """Fetches the default model on first use."""
    if settings.parser_model:
        return settings.parser_model
    try:
        package = unpacked(settings.cache, f"spacy-model-{NAME}", VERSION, SHA256)
    except UnavailableError as error:
        raise UnavailableError(f"{error}. Without a network, set parser_model to a folder with the model.") from error
    return package / "site-packages" / NAME / f"{NAME}-{VERSION}"
