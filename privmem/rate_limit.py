"""How often one member, or one token, may act."""

import math
import time
from collections import Counter

from privmem.errors import Refused

WINDOW_SECONDS = 60


class RateLimit:
    """Counts each member's actions, and forgets everyone once a minute."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._counts: Counter[int] = Counter()
        self._resets_at = -math.inf

    def spend(self, member: int) -> None:
        now = time.monotonic()
        if now >= self._resets_at:
            self._counts.clear()
            self._resets_at = now + WINDOW_SECONDS
        if self._counts[member] >= self._per_minute:
            raise Refused("refusal-too-fast", seconds=math.ceil(self._resets_at - now))
        self._counts[member] += 1
