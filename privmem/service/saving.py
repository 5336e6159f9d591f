"""Saving a statement: by the rules in one transaction, or with a model's help between two."""

import asyncio
from datetime import datetime, timedelta

from privmem.errors import Refused
from privmem.merge.judges import rules
from privmem.merge.plan import Part, Telling
from privmem.merge.revision import Revision
from privmem.records.facts import DM, EVERYWHERE, Place, covers
from privmem.records.results import Change
from privmem.records.subjects import Actor, is_person
from privmem.service import consulting
from privmem.service.admission import admit, check_expiry, place_for, reach, safe_place
from privmem.service.core import Core
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session

READ_AT_ONCE_CHARS = 200


class Save:
    """One statement on its way into one record.

    `from_chat` is for what a chat model saves: it may retire facts only in the place that it speaks in.
    """

    def __init__(
        self,
        core: Core,
        actor: Actor,
        subject: str,
        text: str,
        place: Place,
        expires: timedelta | None = None,
        *,
        from_chat: bool = False,
        create: bool = True,
    ) -> None:
        check_expiry(expires)
        place = place_for(subject, place)
        self._core, self._actor, self._subject = core, actor, subject
        self._text, self._sensitive = admit(text, core.policy)
        self._asked_place, self._expires, self._create = place, expires, create
        self._place = safe_place(subject, place, sensitive=self._sensitive)
        self._retires_in = reach(subject, place) if from_chat else reach(subject, place, self._place)
        # A long statement is read on the store's thread, where it keeps its turn and does not hold the event loop.
        self._parts = self._read() if len(self._text) <= READ_AT_ONCE_CHARS else []

    def _read(self) -> list[Part]:
        return [Part(reading, reading.kind) for reading in rules.split(self._text)]

    async def run(self) -> Change:
        in_flight = asyncio.get_running_loop().create_future()
        self._core.saves_in_flight.add(in_flight)
        try:
            outcome = await self._core.on_record(self._subject, self._begin, synced=True)
            return outcome if isinstance(outcome, Change) else await self._finish_with_model(outcome)
        finally:
            self._core.saves_in_flight.remove(in_flight)
            in_flight.set_result(None)

    async def _finish_with_model(self, question: consulting.Question) -> Change:
        parts = await consulting.consult(self._core, self._subject, self._text, question)

        def commit(session: Session, record: SealedRecord | None) -> Change:
            if record is None or record.state.token != question.incarnation:
                raise Refused("error-erased-meanwhile")
            refuse_if_paused(record)
            return self._merge(session, record, parts or self._parts, question.telling, by_model=bool(parts))

        return await self._core.on_record(self._subject, commit, synced=True)

    def _begin(self, session: Session, record: SealedRecord | None) -> Change | consulting.Question:
        if record is None and not self._create:
            raise Refused("error-no-record")
        record = record or session.start(self._subject)
        refuse_if_paused(record)
        self._parts = self._parts or self._read()
        telling = self._telling(record.stamp(session.now), session.now)
        if self._core.merger and not self._sensitive:
            question = consulting.prepare(self._core, session, record, self._actor, self._parts, telling)
            if question:
                session.put(record)
                return question
        return self._merge(session, record, self._parts, telling, by_model=False)

    def _telling(self, said_at: datetime, now: datetime) -> Telling:
        expires_at = now + self._expires if self._expires else None
        return Telling(self._place, said_at, expires_at, self._sensitive, self._retires_in)

    def _merge(
        self, session: Session, record: SealedRecord, parts: list[Part], telling: Telling, *, by_model: bool
    ) -> Change:
        revision = Revision(record, session.now, self._core.policy.limits.facts)
        revision.tell(parts, telling)
        change = revision.finish()
        change.merged_by = "model" if by_model else "rules"
        change.confined = self._place != self._asked_place
        if self._actor.role == "bot" and change.hidden and self._asked_place not in (DM, EVERYWHERE):
            change.hidden = [fact for fact in change.hidden if covers(fact.place, self._asked_place)]
        if self._actor.role == "person" and is_person(self._subject):
            change.first_save, record.state.welcomed = not record.state.welcomed, True
            change.ask_consent = consulting.take_turn_to_ask(self._core, record.state)
        self._core.store_change(session, record, self._actor, "save", self._place, by_model=by_model)
        return change


def refuse_if_paused(record: SealedRecord) -> None:
    if record.state.paused:
        raise Refused("error-paused")
