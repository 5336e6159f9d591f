"""Reading for the bot: search, and the block of facts for a prompt."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import partial
from typing import Literal, get_args

from msgspec import Struct, structs

from privmem.errors import DamagedRecord, Refused
from privmem.merge.indexing import complete, refresh_terms, terms_of
from privmem.recall import prompt
from privmem.recall.ranking import best_first, on_topic
from privmem.recall.words import Query
from privmem.records.facts import CLOCK_SKEW, DM, KINDS, UNDATED, Fact, Kind, Place
from privmem.records.opaque import Opaque
from privmem.records.record import Vectors
from privmem.records.subjects import Actor, Channel, Server, User, subject_of
from privmem.service.core import Core
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session

Match = Literal["ranked", "typing", "topic"]

MAX_PEOPLE = 1000

RECORDS_A_TURN = 18
"""A crowd is read in turns of this many, so that other calls get through, and only what can be given is held on to."""

SMALL_INDEX_CHARS = 300_000
"""Up to this much is scored on the event loop. A thousand facts of ordinary length are well below it."""


class _Found(Opaque, Struct):
    """One record's facts, released for ranking outside the transaction."""

    subject: str
    facts: list[Fact]
    terms: list[str]
    vectors: Vectors | None = None
    display_name: str | None = None


async def search(
    core: Core, actor: Actor, subject: str, query: str, place: Place | None, limit: int, kind: Kind | None, match: Match
) -> list[Fact]:
    if not isinstance(query, str) or type(limit) is not int or limit < 0 or kind not in (None, *KINDS):
        raise Refused("error-bad-search")
    if match not in get_args(Match):
        raise Refused("error-bad-search")
    embedder = core.embedder if match != "typing" and query.strip() else None
    wanted = embedder.embed_query(query) if embedder else None  # The model works while the record is read.

    def work(session: Session, record: SealedRecord | None) -> _Found | None:
        if record is None or (record.state.paused and actor.role == "bot"):
            return None
        facts = [fact for fact in core.usable(session, record, actor, place) if kind in (None, fact.kind)]
        found = _release(session, record, facts, with_terms=True, with_vectors=embedder is not None)
        if match == "topic":
            retired = [
                old.fact for old in core.schedule.restorable(record, session.now) if kind in (None, old.fact.kind)
            ]
            found.facts, found.terms = retired + found.facts, [""] * len(retired) + found.terms
        core.log_read(session, record, actor, "search", place)
        return found

    found = await core.on_record(subject, work, synced=False)
    if found is None or not found.facts:
        return []
    if not query.strip():
        return found.facts[::-1][:limit] if match == "typing" else []
    await _complete(found)
    score = partial(Query(query, typing=match == "typing").scores, found.terms)
    scores = score() if sum(map(len, found.terms)) <= SMALL_INDEX_CHARS else await asyncio.to_thread(score)
    similarities = embedder.similarities(await wanted, await _vectors(core, found)) if embedder and wanted else None
    order = (on_topic if match == "topic" else best_first)(scores, similarities)
    return [found.facts[at] for at in order[:limit]]


async def context(
    core: Core,
    actor: Actor,
    users: Iterable[User] | Mapping[User, str],
    place: Place,
    channel: int | str | None,
    query: str | None,
    max_chars: int | None,
) -> str:
    labels = _labels(users, place)
    if not (max_chars is None or (type(max_chars) is int and max_chars >= 0)) or not isinstance(query, str | None):
        raise Refused("error-bad-context")
    shared: dict[str, Literal["server", "channel"]] = {}
    if place != DM:
        shared[subject_of(Server(place))] = "server"
        if channel is not None:
            shared[subject_of(Channel(channel))] = "channel"
    lookups = [core.vault.keyring.lookup(subject) for subject in (*labels, *shared)]
    ranked = bool(query and query.strip())

    def work(turn: list[bytes], session: Session) -> list[_Found]:
        return [found for lookup in turn if (found := _recall(core, session, actor, lookup, place, ranked=ranked))]

    sections: list[prompt.Section] = []
    is_crowd = len(lookups) > RECORDS_A_TURN
    for start in range(0, len(lookups), RECORDS_A_TURN):
        turn = lookups[start : start + RECORDS_A_TURN]
        everyone = await core.vault.run(partial(work, turn), turn, synced=False)
        read = [prompt.Section(_label(one, labels), one.facts, shared=shared.get(one.subject)) for one in everyone]
        budget = prompt.default_budget(read) if max_chars is None else max_chars
        if query and ranked and (is_crowd or not prompt.all_fits(read, budget)):
            for section, relevance in zip(read, await _relevances(core, query, everyone), strict=True):
                section.relevance = relevance
        for section in read if is_crowd else ():
            prompt.shortlist(section, budget)
        sections += read
    if is_crowd or not lookups:
        budget = prompt.default_budget(sections) if max_chars is None else max_chars
    return prompt.block(sections, budget, core.vault.now().date())


def _labels(users: Iterable[User] | Mapping[User, str], place: Place) -> dict[str, str | None]:
    if isinstance(users, str | bytes) or not isinstance(users, Iterable):
        raise Refused("error-bad-users", limit=MAX_PEOPLE)
    names = list(users.items()) if isinstance(users, Mapping) else [(user, None) for user in users]
    if len(names) > MAX_PEOPLE:
        raise Refused("error-bad-users", limit=MAX_PEOPLE)
    labels = {subject_of(user): None if name is None else str(name) for user, name in names}
    if place == DM and len(labels) > 1:
        raise Refused("error-dm-is-for-one")
    return labels


def _label(found: _Found, labels: Mapping[str, str | None]) -> str:
    return labels.get(found.subject) or found.display_name or found.subject.partition(":")[2]


def _recall(core: Core, session: Session, actor: Actor, lookup: bytes, place: Place, *, ranked: bool) -> _Found | None:
    try:
        record = session.open(lookup)
        if record is None or record.state.paused:
            return None
        # Whoever asks, this is what the bot would get.
        facts = core.usable(session, record, Actor(), place)
        if not facts:
            return None
        found = _release(session, record, facts, with_terms=ranked, with_vectors=ranked and core.embedder is not None)
        found.facts = _as_last_said(record, facts, session.now)
        core.log_read(session, record, actor, "recall", place)
    except DamagedRecord:
        return None  # One damaged record must not silence the bot for everyone else.
    return found


def _as_last_said(record: SealedRecord, facts: list[Fact], now: datetime) -> list[Fact]:
    """Each dated by its last saying. A date that is still to come was a wrong clock's, and is not given."""
    latest, repeated = now + CLOCK_SKEW, record.held.repeated_at
    if not repeated and facts[-1].said_at <= latest:
        return facts

    def last_said(fact: Fact) -> datetime:
        return next((at for at in (record.last_said(fact), fact.said_at) if at <= latest), UNDATED)

    return [structs.replace(f, said_at=last_said(f)) if f.id in repeated or f.said_at > latest else f for f in facts]


async def _complete(found: _Found) -> None:
    if "" in found.terms:
        found.terms = await asyncio.to_thread(complete, found.terms, found.facts)


def _release(
    session: Session, record: SealedRecord, facts: list[Fact], *, with_terms: bool, with_vectors: bool
) -> _Found:
    if with_terms and refresh_terms(record):
        session.put(record)
    terms = terms_of(record, facts) if with_terms else []
    vectors = session.vectors(record) if with_vectors else None
    return _Found(record.state.subject, facts, terms, vectors, record.state.display_name)


async def _relevances(core: Core, query: str, everyone: list[_Found]) -> list[Callable[[], list[int]]]:
    analysed, embedder = Query(query), core.embedder
    for found in everyone:
        await _complete(found)
    wanted = await embedder.embed_query(query) if embedder else b""

    def relevance(found: _Found, vectors: list[bytes]) -> list[int]:
        return best_first(analysed.scores(found.terms), embedder.similarities(wanted, vectors) if embedder else None)

    return [partial(relevance, found, await _vectors(core, found) if embedder else []) for found in everyone]


async def _vectors(core: Core, found: _Found) -> list[bytes]:
    """A vector for each fact. Missing ones, and another model's, are made now and sealed for next time."""
    assert core.embedder
    name = core.embedder.name
    held = found.vectors.by_fact if found.vectors and found.vectors.model == name else {}
    missing = [fact for fact in found.facts if fact.id not in held]
    if missing:
        embedded = await core.embedder.embed_facts([fact.text for fact in missing])
        made = {(fact.id, fact.text): vector for fact, vector in zip(missing, embedded, strict=True)}

        def keep(session: Session, record: SealedRecord | None) -> None:
            if record:
                stored = session.vectors(record)
                vectors = stored if stored and stored.model == name else Vectors(name)
                vectors.by_fact |= {f.id: made[f.id, f.text] for f in record.facts if (f.id, f.text) in made}
                session.put_vectors(record, vectors)

        await core.on_record(found.subject, keep, synced=False)
        held = held | {fact_id: vector for (fact_id, _), vector in made.items()}
    return [held[fact.id] for fact in found.facts]
