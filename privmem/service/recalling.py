"""Reading for the bot: search, and the block of facts for a prompt."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import partial
from typing import Literal, TypeVar, get_args

from msgspec import structs

from privmem.errors import DamagedRecord, Refused
from privmem.recall import prompt
from privmem.recall.ranking import best_first, on_topic
from privmem.recall.words import Query
from privmem.records.facts import CLOCK_SKEW, DM, KINDS, UNDATED, Fact, Kind, Place
from privmem.records.subjects import Actor, Channel, Server, User, subject_of
from privmem.service.core import Core
from privmem.service.releasing import Found, complete_terms, release, vectors_of
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session

T = TypeVar("T")
Match = Literal["ranked", "typing", "topic"]
_MATCHES = get_args(Match)
_BOT = Actor()

MAX_PEOPLE = 1000

FIRST_TURN_RECORDS = 5
RECORDS_A_TURN = 18
CHARS_A_TURN = 3_000_000
"""A crowd is read in turns of this much, so that other calls get through, and only what can be given is held on to."""

SMALL_INDEX_CHARS = 300_000
"""Up to this much is scored on the event loop. A thousand facts of ordinary length are well below it."""


async def search(
    core: Core, actor: Actor, subject: str, query: str, place: Place | None, limit: int, kind: Kind | None, match: Match
) -> list[Fact]:
    if not isinstance(query, str) or type(limit) is not int or limit < 0 or kind not in (None, *KINDS):
        raise Refused("error-bad-search")
    if match not in _MATCHES:
        raise Refused("error-bad-search")
    embedder = core.search_embedder if match != "typing" and query.strip() else None
    wanted = embedder.embed_query(query) if embedder else None  # The model works while the record is read.

    def work(session: Session, record: SealedRecord | None) -> Found | None:
        if record is None or (record.state.paused and actor.role == "bot"):
            return None
        facts = core.usable(session, record, actor, place)
        facts = [fact for fact in facts if fact.kind == kind] if kind else facts
        found = release(session, record, facts, with_vectors=embedder is not None)
        if match == "topic":
            retired = [
                old.fact for old in core.schedule.restorable(record, session.now) if kind in (None, old.fact.kind)
            ]
            found.facts, found.terms = retired + found.facts, [""] * len(retired) + found.terms
        core.log_read(session, record, actor, "search", place)
        return found

    reading = core.on_record(subject, work, synced=False)
    analysed = Query(query, typing=match == "typing", strict=match == "topic")  # While the store works.
    found = await reading
    if found is None or not found.facts:
        return []
    if not query.strip():
        return found.facts[::-1][:limit] if match == "typing" else []
    await complete_terms(core, [found])
    score = partial(analysed.scores, found.terms)
    scores = await _worked_out(score, is_large=sum(map(len, found.terms)) > SMALL_INDEX_CHARS)
    similarities = embedder.similarities(await wanted, await vectors_of(core, found)) if embedder and wanted else None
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
    query = query.strip() if query else ""
    with_vectors = bool(query) and core.search_embedder is not None

    def work(turn: list[bytes], session: Session) -> tuple[list[Found], int, int]:
        """What was found, in how many of the records, and how much text they hold."""
        everyone, done, chars = [], 0, 0
        while done < len(turn) and chars < CHARS_A_TURN:
            found, size = _recall(core, session, actor, turn[done], place, with_vectors=with_vectors)
            everyone += [found] if found else []
            done, chars = done + 1, chars + size
        return everyone, done, chars

    sections: list[prompt.Section] = []
    everyone: list[Found] = []
    waiting, at_once, widest, all_chars = lookups, FIRST_TURN_RECORDS, 0, 0
    while waiting:
        turn = waiting[:at_once]
        found_now, done, chars = await core.vault.run(partial(work, turn), turn, synced=False)
        # A turn loads all its records before it opens any, so it asks for many only after small ones.
        waiting, at_once = waiting[done:], done if chars >= CHARS_A_TURN else min(3 * at_once, RECORDS_A_TURN)
        everyone, all_chars = everyone + found_now, all_chars + chars
        is_large = all_chars > SMALL_INDEX_CHARS
        is_crowd = is_large or len(lookups) > RECORDS_A_TURN
        if waiting and not is_crowd:
            continue
        await complete_terms(core, everyone)
        read = [prompt.Section(_label(f, labels), f.facts, None, shared.get(f.subject), f.terms) for f in everyone]
        longest = max([found.longest for found in everyone], default=0)
        budget = prompt.default_budget(longest) if max_chars is None else max_chars
        if query and (is_crowd or not prompt.all_fits(read, budget)):
            for section, relevance in zip(read, await _relevances(core, query, everyone), strict=True):
                section.relevance = relevance
        if is_crowd:
            await _worked_out(partial(prompt.shortlist, read, budget), is_large=is_large)
        sections, everyone, widest = sections + read, [], max(widest, budget)
    block = partial(prompt.block, sections, widest, core.vault.now().date())
    return await _worked_out(block, is_large=all_chars > SMALL_INDEX_CHARS)


async def _worked_out(work: Callable[[], T], *, is_large: bool) -> T:
    return await asyncio.to_thread(work) if is_large else work()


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


def _label(found: Found, labels: Mapping[str, str | None]) -> str:
    return labels.get(found.subject) or found.display_name or found.subject.partition(":")[2]


def _recall(
    core: Core, session: Session, actor: Actor, lookup: bytes, place: Place, *, with_vectors: bool
) -> tuple[Found | None, int]:
    """Also gives the length of the record's text."""
    try:
        record = session.open(lookup)
        if record is None:
            return None, 0
        lengths = [len(fact.text) for fact in record.facts]
        facts = core.usable(session, record, _BOT, place)  # Whoever asks, this is what the bot would get.
        if actor.within and record.state.subject.startswith("channel:"):  # Only its place shows whose channel it is.
            facts = [fact for fact in facts if fact.place in actor.within]
        if record.state.paused or not facts:
            return None, sum(lengths)
        found = release(session, record, facts, with_vectors=with_vectors)
        found.facts = _as_last_said(record, facts, session.now)
        is_whole = len(facts) == len(lengths) and not record.held.shadows
        found.longest = max(lengths if is_whole else [len(fact.text) for fact in facts])
        core.log_read(session, record, actor, "recall", place)
    except DamagedRecord:
        return None, 0  # One damaged record must not silence the bot for everyone else.
    return found, sum(lengths)


def _as_last_said(record: SealedRecord, facts: list[Fact], now: datetime) -> list[Fact]:
    """Each dated by its last saying. A date that is still to come was a wrong clock's, and is not given."""
    latest, repeated = now + CLOCK_SKEW, record.held.repeated_at
    if not repeated and facts[-1].said_at <= latest:
        return facts

    def last_said(fact: Fact) -> datetime:
        return next((at for at in (record.last_said(fact), fact.said_at) if at <= latest), UNDATED)

    return [structs.replace(f, said_at=last_said(f)) if f.id in repeated or f.said_at > latest else f for f in facts]


async def _relevances(core: Core, query: str, everyone: list[Found]) -> list[Callable[[], list[int]]]:
    analysed, embedder = Query(query), core.search_embedder
    wanted = await embedder.embed_query(query) if embedder else b""

    def relevance(found: Found, vectors: list[bytes]) -> list[int]:
        return best_first(analysed.scores(found.terms), embedder.similarities(wanted, vectors) if embedder else None)

    return [partial(relevance, found, await vectors_of(core, found) if embedder else []) for found in everyone]
