"""Asking the merge model: whether it may be asked, what it is shown, and the log entry before each sending."""

from collections.abc import Sequence
from contextlib import suppress

from privmem import screen
from privmem.errors import Refused
from privmem.merge.effects import Occasion, Readings, TooMuchWork, effects_of
from privmem.merge.indexing import most_related_first, refresh_index
from privmem.merge.spans import Span
from privmem.records.facts import DM, EVERYWHERE, Fact, Place
from privmem.records.state import State
from privmem.records.subjects import Actor
from privmem.service.core import Core
from privmem.service.revising import ALLOWANCE_CHARS, Revising
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session

MOST_FACTS_OFFERED = 200
"""More than a request holds, so that short facts can fill the room that long ones leave."""


def consent_of(core: Core, state: State) -> bool | None:
    """A yes holds only for the models and endpoints that it was given to. A no holds for all."""
    return None if state.consent and state.asked_about != core.recipients else state.consent


def may_send(core: Core, state: State) -> bool:
    consent = consent_of(core, state)
    return not state.paused and (core.policy.model.consent == "assume" if consent is None else consent)


def take_turn_to_ask(core: Core, state: State) -> bool:
    """True once for each list of models, while the person has not answered."""
    unasked = core.merger is not None and state.asked_about != core.recipients and state.consent is not False
    if unasked and core.policy.model.consent == "ask":
        state.consent, state.asked_about = None, core.recipients
        return True
    return False


def to_show(
    core: Core,
    session: Session,
    record: SealedRecord,
    actor: Actor,
    spans: Sequence[tuple[Span, Occasion]],
    place: Place,
) -> list[Fact] | None:
    """The facts to offer the model, most related first, or `None` if it is not to be asked."""
    if not spans or core.merger is None or core.merger.resting or not may_send(core, record.state):
        return None
    with suppress(TooMuchWork):  # Then the model is asked, though it may not be needed.
        readings = Readings(ALLOWANCE_CHARS)
        refresh_index(record, readings.of)
        if all(effects_of(record, *each, session.now, readings).known for each in spans):
            return None
    facts = [fact for fact in candidates(core, session, record, actor, place) if not fact.sensitive]
    return most_related_first(record, facts, [span.reading for span, _ in spans])[:MOST_FACTS_OFFERED]


def candidates(core: Core, session: Session, record: SealedRecord, actor: Actor, place: Place) -> list[Fact]:
    """What is read whole where the statement applies, so that no judge carries words from one place to another."""
    whole = {fact.id: fact.text for fact in record.facts}
    facts = core.usable(session, record, actor, DM if place == EVERYWHERE else place)
    return [fact for fact in facts if fact.text == whole[fact.id]]


async def consult(save: Revising, statement: str, spans: list[Span], facts: list[Fact], place: Place) -> bool:
    """Give the spans the model's verdicts, if one answers. No lock or transaction is held while it thinks."""
    core = save.core
    assert core.merger
    # They may have been saved while the policy allowed them.
    is_allowed = core.policy.screen.sensitive == "allow"
    shown = core.merger.choose(fact for fact in facts if is_allowed or not screen.is_sensitive(fact.text))

    async def announce(model: str) -> None:
        def log_sending(session: Session, record: SealedRecord | None) -> None:
            save.refuse_if_erased(session)
            if record is None or not may_send(core, record.state):
                raise Refused("error-erased-meanwhile")
            if not {fact.id for fact in shown}.isdisjoint(record.history.destroyed):
                raise Refused("error-unknown-fact")
            session.log(record, "send", "model", place, model=model)

        await core.on_record(save.subject, log_sending, synced=True)

    try:
        return await core.merger.judge(statement, spans, shown, announce)
    except Refused:
        return False  # They withdrew, paused, forgot or erased meanwhile. The commit finds out which.
