"""What one new fact means for a record: which facts it repeats, which it contradicts, and which overrule it."""

from collections.abc import Container, Mapping
from datetime import datetime

from msgspec import Struct, field

from privmem.merge.indexing import sharing_a_cue
from privmem.merge.judges import rules
from privmem.merge.verdict import Relation, Verdict
from privmem.records.facts import EVERYWHERE, Fact, Kind, Place, covers
from privmem.records.opaque import Opaque
from privmem.records.record import Record


class Part(Struct, frozen=True):
    """One fact of a statement, before it has a place and a date."""

    reading: rules.Reading
    kind: Kind
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    """A model's checked judgement of held facts, by id. The rules judge the rest."""


class Telling(Opaque, Struct, frozen=True):
    """Where, when and for how long something was said."""

    place: Place
    said_at: datetime
    expires_at: datetime | None = None
    sensitive: bool = False
    retires_in: tuple[Place, ...] | None = None
    """The places whose facts it may retire. By default, its own."""
    spares: Container[str] = ()
    """Facts that it neither retires nor is retired by."""
    yields_to: Container[str] = ()
    """Facts that count as later if they were said at the same moment."""


class Conflict(Opaque, Struct, frozen=True):
    held: Fact
    remainder: str | None
    """What is still true of the earlier of the two facts."""
    retires: bool
    """Whether the later one reaches far enough to retire the earlier, or only hides it."""
    duplicate: bool = False


class Plan(Struct):
    known: Fact | None = None
    overrules: list[Conflict] = field(default_factory=list)
    overruled_by: list[Conflict] = field(default_factory=list)


def plan(
    record: Record, part: Part, telling: Telling, now: datetime, readings: dict[str, rules.Reading] | None = None
) -> Plan:
    """`readings` remembers held facts by id, for a caller that plans many facts against one record."""
    result, readings = Plan(), {} if readings is None else readings
    repeats: list[Fact] = []
    for held in _neighbours(record, part, now):
        if held.id not in readings:
            readings[held.id] = rules.read(held.text)
        old, new = readings[held.id], part.reading
        verdict = part.verdicts.get(held.id) or rules.compare(old, new)
        said = record.last_said(held)
        is_later = said > telling.said_at or (said == telling.said_at and held.id in telling.yields_to)
        duplicate = False
        if verdict.relation is Relation.REPEATS:
            repeats.append(held)
            duplicate = rules.compare(new, old).relation is Relation.REPEATS
        elif is_later:
            verdict = rules.compare(new, old)
        if duplicate or verdict.relation is Relation.CONTRADICTS:
            retires = _is_retired_by(telling, held) if is_later else _retires(telling, held)
            if not (retires and held.id in telling.spares):
                conflict = Conflict(held, verdict.remainder, retires, duplicate)
                (result.overruled_by if is_later else result.overrules).append(conflict)
    if repeats:
        result.known = _knowing(record, repeats, telling, result.overrules)
    return result


def _neighbours(record: Record, part: Part, now: datetime) -> list[Fact]:
    facts = sharing_a_cue(record, part.reading)
    if part.verdicts:
        facts += [fact for fact in record.facts if fact.id in part.verdicts and fact not in facts]
    return [fact for fact in facts if fact.expires_at is None or fact.expires_at > now]


def _knowing(record: Record, repeats: list[Fact], telling: Telling, conflicts: list[Conflict]) -> Fact | None:
    """The held fact that makes the statement needless: one that says it for as wide a place, and as long."""
    wide_enough = [f for f in repeats if covers(f.place, telling.place) and _outlasts(f.expires_at, telling.expires_at)]
    for fact in wide_enough:
        if (fact.place, fact.expires_at) == (telling.place, telling.expires_at):
            return fact
    # Renewing a wider fact would also overrule what has hidden it in other places, where this was not said.
    rivals = [record.last_said(c.held) for c in conflicts if not c.retires and not c.duplicate]
    return next((f for f in wide_enough if all(said <= record.last_said(f) for said in rivals)), None)


def _retires(telling: Telling, held: Fact) -> bool:
    places = (telling.place,) if telling.retires_in is None else telling.retires_in
    return (held.place in places or EVERYWHERE in places) and _outlasts(telling.expires_at, held.expires_at)


def _is_retired_by(telling: Telling, held: Fact) -> bool:
    return covers(held.place, telling.place) and _outlasts(held.expires_at, telling.expires_at)


def _outlasts(expiry: datetime | None, other: datetime | None) -> bool:
    return expiry is None or (other is not None and expiry >= other)
