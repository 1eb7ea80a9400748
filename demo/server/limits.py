"""How much one client may ask for."""

import time
from dataclasses import dataclass, field

from inkrec.formats.limits import check

MAX_BYTES = 4_000_000  # of a request or message
MAX_STROKES = 2_000
MAX_POINTS = 150_000
MAX_LABEL = 200
RECOGNITION_SECONDS = 20.0
UPLOAD_SECONDS = 30.0

CONNECTIONS = 512
CONNECTIONS_PER_ADDRESS = 128
REQUESTS_PER_SECOND = 120  # of an address
MESSAGES_PER_SECOND = 40  # of a WebSocket
BYTES_PER_MESSAGE = 50_000  # a longer message counts as several
BURST_SECONDS = 2

# Work beyond any of these is heavy, and may use only some of the workers.
LIGHT_STROKES = 100
LIGHT_BYTES = 150_000
LIGHT_SECONDS = 0.25


def check_ink(strokes: int, points: int) -> None:
    check(strokes, MAX_STROKES, "strokes")
    check(points, MAX_POINTS, "points")


@dataclass
class Allowance:
    """A token bucket, kept as the time until which past use has to be paid for."""

    per_second: float
    _paid_until: float = field(default=0.0, init=False)

    def wait(self) -> float:
        """The seconds until more may be spent."""
        return max(0.0, self._paid_until - time.monotonic() - BURST_SECONDS)

    def spend(self, count: float = 1) -> None:
        self._paid_until = max(self._paid_until, time.monotonic()) + count / self.per_second
