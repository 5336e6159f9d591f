"""Making, checking and revoking the tokens that other programs use."""

import re
from collections.abc import Iterable
from functools import partial

from privmem.errors import Refused
from privmem.records.facts import Place, as_reading_place
from privmem.records.subjects import PER_MINUTE, Token, subject_of
from privmem.service.bound import Bound
from privmem.service.core import Core
from privmem.store.base import Store
from privmem.vault import crypto, tokens

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")
_SECRET = re.compile(r"privmem_[0-9a-f]{64}")


class Tokens:
    def __init__(self, core: Core) -> None:
        self._core, self._vault = core, core.vault

    async def create(
        self,
        name: str,
        *,
        places: Iterable[Place] = (),
        all_places: bool = False,
        user: int | str | None = None,
        rights: bool = False,
        per_minute: int = PER_MINUTE,
    ) -> str:
        """The token, which cannot be had again. Unless it is given places, it reaches only `app:NAME`."""
        is_named = isinstance(name, str) and _NAME.fullmatch(name)
        if not (is_named and type(per_minute) is int and 0 < per_minute <= 10**9):
            raise Refused("error-bad-token-name")
        if isinstance(places, str) or not (isinstance(all_places, bool) and isinstance(rights, bool)):
            raise Refused("error-bad-place")
        reached = tuple(dict.fromkeys(map(as_reading_place, places))) or (() if all_places else (f"app:{name}",))
        person = None if user is None else subject_of(user).removeprefix("person:")
        now, secret = self._vault.now(), f"privmem_{crypto.random_bytes().hex()}"
        token = Token(
            reached, all_places, rights, name=name, one_person=bool(person), per_minute=per_minute, created_at=now
        )

        def add(store: Store) -> None:
            if self._row_named(store, name):
                raise Refused("error-token-exists")
            tokens.add(self._vault.keyring, store, secret, token, person)

        await self._vault.transact(add)
        return secret

    async def list(self) -> list[Token]:
        rows = await self._vault.call(partial(tokens.rows, self._vault.keyring))
        return sorted((stored.token for stored in rows.values()), key=lambda token: token.name)

    async def revoke(self, name: str) -> None:
        """From now on, `open` refuses it in every process."""

        def delete(store: Store) -> None:
            if not (row := self._row_named(store, name)):
                raise Refused("error-unknown-token")
            store.delete_meta(row)

        await self._vault.transact(delete)

    async def open(self, secret: str) -> Bound:
        """The memory as far as this token reaches. Open it for each request, since only this notices a revocation."""
        if isinstance(secret, str) and _SECRET.fullmatch(secret):
            # As work on no records it shares the others' transaction, where a call of its own would split them up.
            found = self._vault.run(lambda s: tokens.find(s.keyring, s.store, secret), (), synced=False)
            if stored := await found:
                return Bound(self._core, stored.token, stored.user(secret), stored.reference_key)
        raise Refused("error-bad-token")

    def _row_named(self, store: Store, name: str) -> str | None:
        rows = tokens.rows(self._vault.keyring, store)
        return next((row for row, stored in rows.items() if stored.token.name == name), None)
