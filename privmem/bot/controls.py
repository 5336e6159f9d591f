"""The buttons and menus that are still live, filed under the member that each was sent to."""

import secrets
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from discord.ext import tasks

from privmem.bot.reply import Control, Reply

LIFETIME_SECONDS = 15 * 60
REPLIES_PER_MEMBER = 30


class _Live(NamedTuple):
    controls: Sequence[Control]
    slot: str | None
    recordless: bool
    expires_at: float


class LiveControls:
    """A few controls hold a member's text until they confirm, so all of them expire, and an erase drops them."""

    def __init__(self) -> None:
        self._by_member: dict[int, dict[str, _Live]] = {}

    def add(self, member: int, reply: Reply) -> str:
        """Returns the key under which `find` has the reply's controls."""
        if reply.slot:
            self._drop_those(member, lambda live: live.slot == reply.slot)
        key = secrets.token_hex(8)
        replies = self._by_member.setdefault(member, {})
        replies[key] = _Live(reply.controls, reply.slot, reply.recordless, time.monotonic() + LIFETIME_SECONDS)
        if len(replies) > REPLIES_PER_MEMBER:
            self.drop(member, next(iter(replies)))
        if not self._sweep.is_running():
            self._sweep.start()
        return key

    def find(self, member: int, key: str, index: int) -> Control | None:
        live = self._by_member.get(member, {}).get(key)
        return live.controls[index] if live and index < len(live.controls) else None

    def drop(self, member: int, key: str) -> None:
        replies = self._by_member.get(member, {})
        replies.pop(key, None)
        if not replies:
            self._by_member.pop(member, None)

    def drop_member(self, member: int) -> None:
        self._by_member.pop(member, None)

    def drop_recordless(self, member: int) -> None:
        """For when the member's record begins."""
        self._drop_those(member, lambda live: live.recordless)

    def clear(self) -> None:
        self._by_member.clear()
        self._sweep.cancel()

    def _drop_those(self, member: int, is_over: Callable[[_Live], bool]) -> None:
        for key, live in list(self._by_member.get(member, {}).items()):
            if is_over(live):
                self.drop(member, key)

    @tasks.loop(minutes=1)
    async def _sweep(self) -> None:
        now = time.monotonic()
        for member in list(self._by_member):
            self._drop_those(member, lambda live: live.expires_at <= now)
        if not self._by_member:
            self._sweep.stop()
