"""Every request to arXiv goes through here."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from lxml import etree

from multivac_ops.errors import UnavailableError
from multivac_ops.reading import limits
from multivac_ops.sources.arxiv.turns import Turns
from multivac_ops.store.blobs import FolderBlobs
from multivac_ops.store.keys import digest
from multivac_ops.store.store import Store

log = logging.getLogger(__name__)

TRIES = 8
# Someone without a network should not wait minutes to be told so.
UNREACHABLE_TRIES = 3
UNREACHABLE = "no connection"
LONGEST_BACKOFF = 120
# A reply may take this many timeouts in all, however steadily it trickles.
TIMEOUTS_PER_REPLY = 10
BUSY = {408, 429, 502, 503, 504}
REDIRECTS = {301, 302, 303, 307, 308}

T = TypeVar("T")


class BadReplyError(Exception):
    """The reply is cut, empty or otherwise not to be believed, and the request should be made again."""


class EmptyPageError(BadReplyError):
    """It may be the truth, so it is no cause for a warning."""


@dataclass(frozen=True)
class Reply:
    status_code: int
    content: bytes
    location: str | None = None

    def xml(self, *statuses: int) -> etree._Element:
        if self.status_code not in (200, *statuses):
            raise BadReplyError(f"HTTP {self.status_code}")
        try:
            return etree.fromstring(self.content, etree.XMLParser(resolve_entities=False, no_network=True))
        except etree.XMLSyntaxError as error:
            raise BadReplyError("the reply is not well-formed XML") from error


class Connection:
    def __init__(self, store: Store) -> None:
        self.settings = settings = store.settings
        # The store is shared by the workers of every machine, and the cache by every store on this one.
        machine = FolderBlobs(settings.cache / "arxiv" / digest(settings.arxiv_url))
        lease = 3 * settings.arxiv_timeout_seconds + settings.arxiv_interval_seconds
        self.turns = [Turns(blobs, lease, settings.arxiv_interval_seconds / 3) for blobs in (machine, store.blobs)]
        self.session = requests.Session()
        self.session.headers["User-Agent"] = f"multivac-ops/{version('multivac-ops')}"

    def get(self, url: str, accept: Callable[[Reply], T]) -> T:
        """What `accept` makes of the reply. It raises BadReplyError to have the request made again."""
        cause, unreachable = "too many redirects", 0
        for attempt in range(TRIES):
            try:
                reply = self._request(url, attempt)
                if reply.location:
                    url = urljoin(url, reply.location)  # followed here, since it is a request like any other
                    continue
                return accept(reply)
            except BadReplyError as error:
                cause = str(error)
                unreachable += cause == UNREACHABLE
                if unreachable == UNREACHABLE_TRIES:
                    raise UnavailableError(f"Cannot connect to arXiv at {urlsplit(url).netloc}.") from error
                log.log(
                    logging.INFO if isinstance(error, EmptyPageError) else logging.WARNING,
                    "arXiv: %s. Trying again.",
                    cause,
                )
        raise UnavailableError(f"arXiv ({urlsplit(url).netloc}) failed {TRIES} times; the last time: {cause}.")

    def _request(self, url: str, attempt: int) -> Reply:
        interval = self.settings.arxiv_interval_seconds
        with ExitStack() as stack:
            for turns in self.turns:
                stack.enter_context(turns.turn())
            # The pause counts from the end of the reply, and holds for every task, so they all back off together.
            self._pause(max(interval, min(interval * 2**attempt, LONGEST_BACKOFF)))
            try:
                timeout = self.settings.arxiv_timeout_seconds
                response = stack.enter_context(
                    self.session.get(url, timeout=timeout, stream=True, allow_redirects=False)
                )
                if response.status_code in BUSY:
                    self._pause(max(self.turns[0].pause_seconds, _retry_after(response)))
                    raise BadReplyError(f"HTTP {response.status_code}")
                content = self._download(response)
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                raise BadReplyError(_explained(error)) from error
            self._pause(interval)
        location = response.headers.get("Location") if response.status_code in REDIRECTS else None
        return Reply(response.status_code, content, location)

    def _pause(self, seconds: float) -> None:
        for turns in self.turns:
            turns.pause_seconds = seconds

    def _download(self, response: requests.Response) -> bytes:
        deadline = time.monotonic() + TIMEOUTS_PER_REPLY * self.settings.arxiv_timeout_seconds
        content = bytearray()
        # read1 returns what has come, where iter_content would wait for a full chunk past any deadline.
        while chunk := response.raw.read1(65536, decode_content=True):
            content += chunk
            limits.check(len(content), limits.FILE_BYTES, "bytes")
            if time.monotonic() > deadline:
                raise BadReplyError("the reply took too long")
            for turns in self.turns:
                turns.renew()
        return bytes(content)


def _retry_after(response: requests.Response) -> float:
    try:
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0


def _explained(error: Exception) -> str:
    if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
        return "no answer in time"
    never_connected = error.args and isinstance(error.args[0], urllib3.exceptions.MaxRetryError)
    return UNREACHABLE if never_connected else "the reply was cut short"
