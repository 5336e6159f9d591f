"""The buttons and menus that are still live, filed under the member that each was sent to."""

import asyncio
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from privmem.bot.reply import Control

LIFETIME_SECONDS = 15 * 60
REPLIES_PER_MEMBER = 30


class _Sent(NamedTuple):
    controls: Sequence[Control]
    tag: str | None


class LiveControls:
    """A few controls hold a member's text until they confirm, so all of them expire, and an erase drops them."""

    def __init__(self) -> None:
        self._by_member: dict[int, dict[str, _Sent]] = {}

    def add(self, member: int, controls: Sequence[Control], tag: str | None = None) -> str:
        """Returns the key under which `find` has them."""
        key, replies = secrets.token_hex(8), self._by_member.setdefault(member, {})
        replies[key] = _Sent(controls, tag)
        if len(replies) > REPLIES_PER_MEMBER:
            self.drop(member, next(iter(replies)))
        asyncio.get_running_loop().call_later(LIFETIME_SECONDS, self.drop, member, key)
        return key

    def find(self, member: int, key: str, index: int) -> Control | None:
        sent = self._by_member.get(member, {}).get(key)
        return sent.controls[index] if sent and index < len(sent.controls) else None

    def drop(self, member: int, key: str) -> None:
        replies = self._by_member.get(member, {})
        replies.pop(key, None)
        if not replies:
            self.drop_member(member)

    def drop_tagged(self, member: int, tag: str) -> None:
        for key, sent in list(self._by_member.get(member, {}).items()):
            if sent.tag == tag:
                self.drop(member, key)

    def drop_member(self, member: int) -> None:
        self._by_member.pop(member, None)

    def clear(self) -> None:
        self._by_member.clear()
