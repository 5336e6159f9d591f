"""What a job is given, and what it gives back."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct, field

from privmem.service.core import Core

BREATH_SECONDS = 0.002


@dataclass
class Run:
    core: Core
    dry_run: bool = False
    force: bool = False
    may_destroy: bool = True
    """Cleared when retention halts or fails: if the clock or the policy is wrong, pruning would be wrong too."""

    async def breathe(self) -> None:
        """Between batches, so that other processes get the write lock."""
        await asyncio.sleep(BREATH_SECONDS)


class Outcome(Struct, frozen=True):
    counts: dict[str, int] = field(default_factory=dict)
    outcome: Literal["ok", "halted", "failed"] = "ok"
    problem: str | None = None
