"""The parts of an open memory, and the steps that its operations share."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from privmem.config.policy import Policy
from privmem.config.retention import Schedule
from privmem.config.settings import Settings
from privmem.records.facts import EVERYWHERE, Fact, Place
from privmem.records.hiding import readable
from privmem.records.reports import Action
from privmem.records.subjects import Actor
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session
from privmem.vault.vault import Vault

if TYPE_CHECKING:
    from privmem.merge.judges.llm import Merger
    from privmem.recall.embeddings import Embedder

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Core:
    settings: Settings
    policy: Policy
    schedule: Schedule
    vault: Vault
    merger: "Merger | None"
    embedder: "Embedder | None"
    saves_in_flight: "set[asyncio.Future[None]]" = field(default_factory=set)
    """Closing waits for these, since a save that consults a model needs the store again afterwards."""

    @property
    def recipients(self) -> tuple[str, ...]:
        return self.merger.recipients if self.merger else ()

    async def close(self) -> None:
        await self.vault.close()
        if self.merger:
            await self.merger.close()
        if self.embedder:
            self.embedder.close()

    def on_record(
        self, subject: str, work: Callable[[Session, SealedRecord | None], T], *, synced: bool
    ) -> Awaitable[T]:
        """Run `work` on the subject's record, which is `None` if they have none. Changes need `synced`."""
        lookup = self.vault.keyring.lookup(subject)
        return self.vault.run(lambda session: work(session, session.open(lookup)), (lookup,), synced=synced)

    def usable(self, session: Session, record: SealedRecord, actor: Actor, place: Place | None) -> list[Fact]:
        """The facts for `place`, or all of them. The bot gets none whose retention has run out, job or no job."""
        lapsed = self.schedule.lapsed_places(record.state, session.today) if actor.role == "bot" else ()
        return record.unexpired(session.now, lapsed) if place is None else readable(record, place, session.now, lapsed)

    def log_read(
        self, session: Session, record: SealedRecord, actor: Actor, action: Action, place: Place | None = None
    ) -> None:
        place = actor.place if place is None else place
        session.log(record, action, actor.role, place)
        if self._note_activity(session, record, actor, place, revives=actor.role == "person"):
            session.put(record)

    def store_change(
        self,
        session: Session,
        record: SealedRecord,
        actor: Actor,
        action: Action,
        place: Place | None = None,
        *,
        by_model: bool = False,
    ) -> None:
        """Seal and log a changed record. `place` is where the change applies."""
        if place is not None:
            record.state.note_activity(session.today, (place,))
        self._note_activity(session, record, actor, actor.place, revives=True)
        session.log(record, action, actor.role, place if actor.place is None else actor.place, by_model=by_model)
        session.put(record)

    def _note_activity(
        self, session: Session, record: SealedRecord, actor: Actor, place: Place | None, *, revives: bool
    ) -> bool:
        """True if that changed the record, which is once a day for each place. An operator's look is no activity."""
        if actor.role not in ("bot", "person"):
            return False
        state, today = record.state, session.today
        renamed = actor.display_name is not None and actor.display_name != state.display_name
        if renamed:
            state.display_name = actor.display_name
        stale = [
            where for where in (place, EVERYWHERE) if where is not None and state.active_in.get(where, today) < today
        ]
        if not stale and state.active_on >= today:
            return renamed
        if not revives:
            if state.paused or self.schedule.has_lapsed(state, today):
                return renamed
            lapsed = self.schedule.lapsed_places(state, today)
            stale = [where for where in stale if where not in lapsed]
        changed = renamed or bool(stale) or state.active_on < today
        record.state.note_activity(today, stale)
        return changed
