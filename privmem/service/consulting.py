"""Asking the merge model: whether it may be asked, what it is shown, and the log entry before each sending."""

from itertools import islice

from msgspec import Struct

from privmem import screen
from privmem.errors import Refused
from privmem.merge.indexing import refresh_index, sharing_a_cue, terms_of
from privmem.merge.judges import rules
from privmem.merge.plan import Part, Telling, plan
from privmem.recall.ranking import best_first
from privmem.recall.words import Query
from privmem.records.facts import DM, EVERYWHERE, Fact
from privmem.records.opaque import Opaque
from privmem.records.state import State
from privmem.records.subjects import Actor
from privmem.service.core import Core
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session

MAX_FACTS_SHOWN = 24


class Question(Opaque, Struct, frozen=True):
    incarnation: bytes
    telling: Telling
    facts: list[Fact]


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


def prepare(
    core: Core, session: Session, record: SealedRecord, actor: Actor, parts: list[Part], telling: Telling
) -> Question | None:
    """What to show the model, or `None` if the rules are to decide alone."""
    if core.merger is None or core.merger.resting or not may_send(core, record.state):
        return None
    refresh_index(record)
    if all(plan(record, part, telling, session.now).known for part in parts):
        return None
    # Only what is read where the statement applies, so that the model cannot carry words from one place to another.
    facts = core.usable(session, record, actor, DM if telling.place == EVERYWHERE else telling.place)
    whole = {fact.id: fact.text for fact in record.facts}
    facts = [fact for fact in facts if not fact.sensitive and fact.text == whole[fact.id]]
    related = _most_related_first(record, facts, parts)
    if core.policy.screen.sensitive != "allow":  # They may have been saved while the policy allowed them.
        return Question(record.state.token, telling, list(islice(filter(_is_ordinary, related), MAX_FACTS_SHOWN)))
    return Question(record.state.token, telling, related[:MAX_FACTS_SHOWN])


def _is_ordinary(fact: Fact) -> bool:
    return not screen.is_sensitive(fact.text)


def _most_related_first(record: SealedRecord, facts: list[Fact], parts: list[Part]) -> list[Fact]:
    by_id = {fact.id: fact for fact in facts}
    scores = Query(" ".join(part.reading.text for part in parts)).scores(terms_of(record, facts))
    order = [fact.id for part in parts for fact in reversed(sharing_a_cue(record, part.reading)) if fact.id in by_id]
    order += [facts[at].id for at in best_first(scores)]
    if len(facts) <= MAX_FACTS_SHOWN:
        order += reversed(by_id)
    return [by_id[fact_id] for fact_id in dict.fromkeys(order)]


async def consult(core: Core, subject: str, statement: str, question: Question) -> list[Part] | None:
    """The model's checked plan, or `None` for the rules'. No lock or transaction is held while it thinks."""
    assert core.merger

    async def announce(model: str) -> None:
        def log_sending(session: Session, record: SealedRecord | None) -> None:
            if record is None or record.state.token != question.incarnation or not may_send(core, record.state):
                raise Refused("error-erased-meanwhile")
            if not {fact.id for fact in question.facts}.isdisjoint(record.history.destroyed):
                raise Refused("error-unknown-fact")
            session.log(record, "send", "model", question.telling.place, model=model)

        await core.on_record(subject, log_sending, synced=True)

    try:
        proposals = await core.merger.propose(statement, question.facts, announce)
    except Refused:
        return None  # They withdrew, paused, forgot or erased meanwhile. The commit finds out which.
    return [Part(rules.read(p.text), p.kind, p.verdicts) for p in proposals] if proposals else None
