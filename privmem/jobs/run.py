"""What a job is given, and what it gives back."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from privmem.service.core import Core

BREATH_SECONDS = 0.002


@dataclass
class Run:
    core: Core
    now: datetime
    """The time to destroy by. The retention job sets it back if the clock has jumped."""
    dry_run: bool = False
    force: bool = False
    may_destroy: bool = True
    """Cleared when the policy is in doubt or a job has failed, since pruning might be wrong too."""
    doubts_clock: bool = False

    async def breathe(self) -> None:
        """Between batches, so that other processes get the write lock."""
        await asyncio.sleep(BREATH_SECONDS)


class Outcome(Struct, frozen=True):
    counts: dict[str, int] = field(default_factory=dict)
    outcome: Literal["ok", "halted", "failed"] = "ok"
    problem: str | None = None
