"""Turns at arXiv, which allows one connection, and one request in three seconds, over all of a user's machines."""

import random
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from multivac_ops.errors import UnavailableError
from multivac_ops.store.blobs import Blobs
from multivac_ops.store.manifests import History, Manifest, now

KEPT_TURNS = 20
# A longer wait is for a task's retry to sit out, without holding a slot.
LONGEST_PAUSE = timedelta(minutes=10)


class Turn(Manifest):
    holder: str | None  # None while no request is under way
    until: datetime  # nobody else may start one before this


class Turns:
    """A lease kept in a store. It lapses by itself if its holder is killed."""

    def __init__(self, blobs: Blobs, lease_seconds: float, poll_seconds: float) -> None:
        self.history = History(blobs, "arxiv_turns", Turn)
        self.lease = timedelta(seconds=lease_seconds)
        self.poll_seconds = poll_seconds
        self.me = uuid.uuid4().hex
        self.pause_seconds = 0.0  # how long everyone is to wait after this turn
        self._renew_at = now()

    @contextmanager
    def turn(self) -> Iterator[None]:
        while (current := self.history.append(self._claim)).holder != self.me:
            left = current.until - now()
            if not current.holder and left > LONGEST_PAUSE:
                raise UnavailableError(f"arXiv asked for no requests until {current.until:%Y-%m-%d %H:%M} UTC.")
            wait = min(left.total_seconds(), self.poll_seconds) if current.holder else left.total_seconds()
            # The jitter gives every waiting task the same chance, so that a backfill cannot starve a nightly run.
            time.sleep(max(wait, 0) + random.uniform(0, self.poll_seconds / 10))
        self._renew_at = now() + self.lease / 4
        try:
            yield
        finally:
            released = self._replace(Turn(holder=None, until=now() + timedelta(seconds=self.pause_seconds)))
            for number in self.history.numbers():
                if number <= released.number - KEPT_TURNS:
                    self.history.delete(number)

    def renew(self) -> None:
        if now() > self._renew_at:
            self._renew_at = now() + self.lease / 4
            self._replace(Turn(holder=self.me, until=now() + self.lease))

    def _claim(self, current: Turn | None) -> Turn:
        return current if current and current.until > now() else Turn(holder=self.me, until=now() + self.lease)

    def _replace(self, turn: Turn) -> Turn:
        return self.history.append(lambda current: current if current and current.holder != self.me else turn)
