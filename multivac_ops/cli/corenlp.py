"""`multivac corenlp`."""

from contextlib import suppress

from multivac_ops.cli import output
from multivac_ops.cli.options import Config, Workers
from multivac_ops.errors import UnavailableError


def corenlp(workers: Workers = None, config: Config = None) -> None:
    """Fetch Stanford CoreNLP and serve it on loopback, until Ctrl-C. The setting parser = "corenlp" uses it."""
    from multivac_ops.settings import load_settings
    from multivac_ops.standalone.corenlp import running_corenlp

    settings = load_settings(config, workers=workers)
    output.warn("Starting CoreNLP. The first time, Maven fetches 500 MB...")
    with suppress(KeyboardInterrupt), running_corenlp(settings) as server:
        output.say(
            f"CoreNLP is ready at {settings.corenlp_url}. To use it, set MULTIVAC_PARSER=corenlp. Ctrl-C stops it."
        )
        raise UnavailableError(f"CoreNLP stopped with status {server.wait()}.")
