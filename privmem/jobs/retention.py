"""Destroying what has expired, lapsed, or lost its server."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import partial

from msgspec import Struct

from privmem.errors import DamagedRecord
from privmem.jobs.run import Outcome, Run
from privmem.merge.indexing import refresh_index
from privmem.records.facts import Place
from privmem.service.core import Core
from privmem.vault import crypto
from privmem.vault.sealed import TOKEN_BYTES, SealedRecord
from privmem.vault.session import Session

BATCH = 50
DEPARTURES = "departures"
SCHEDULED_FOR = "scheduled for"

Departures = dict[int, datetime]
"""When the bot was seen being removed from each server."""


class _Due(Struct, frozen=True):
    lookup: bytes
    erased: bool
    idle_past_the_policy: bool
    facts: int
    rescheduled: bool


async def note_departure(core: Core, server: int, *, gone: bool) -> None:
    def change(departures: Departures) -> Departures:
        return {server: core.vault.now()} | departures if gone else {k: v for k, v in departures.items() if k != server}

    # Every server "returns" at each start, and nearly all of those calls have nothing to write.
    if gone or server in await core.vault.read_meta(DEPARTURES, Departures):
        await core.vault.change_meta(DEPARTURES, Departures, change)


async def enforce_retention(run: Run) -> Outcome:
    core, vault = run.core, run.core.vault
    now = vault.now()
    grace = timedelta(days=core.policy.retention.departed_server_days)
    departures = {
        server: at for server, at in (await vault.read_meta(DEPARTURES, Departures)).items() if at + grace <= now
    }
    # Rows do not say which servers they mention, and their due days hold only for the policy that set them.
    everyone = bool(departures) or await vault.read_meta(SCHEDULED_FOR, tuple[int, ...]) != core.schedule.fingerprint
    due, counts = await _survey(core, now, departures, everyone=everyone)

    losing = sum(item.idle_past_the_policy for item in due)
    if not run.force and await _is_unusual(core, losing):
        run.may_destroy = False
        problem = (
            f"{losing} people would be erased or lose a whole place, which is unusually many. Check the clock and"
            " the policy, then run `privmem jobs run --force`."
        )
        return Outcome(counts, "halted", problem)
    if run.dry_run:
        return Outcome(counts)

    done = Counter(dict.fromkeys(counts, 0) | {"damaged": counts["damaged"]})
    for start in range(0, len(due), BATCH):
        lookups = [item.lookup for item in due[start : start + BATCH]]
        done.update(await vault.run(partial(_enforce, core, lookups, departures), lookups, synced=True))
        await run.breathe()
    if everyone:
        await vault.change_meta(DEPARTURES, Departures, lambda all_: dict(all_.items() - departures.items()))
        await vault.change_meta(SCHEDULED_FOR, tuple[int, ...], lambda _: core.schedule.fingerprint)
    await vault.scrub()
    return Outcome(dict(done))


async def _survey(
    core: Core, now: datetime, departures: Mapping[int, datetime], *, everyone: bool
) -> tuple[list[_Due], dict[str, int]]:
    schedule, today = core.schedule, now.toordinal()
    gone: dict[Place, datetime] = dict(departures.items())

    def look(record: SealedRecord) -> _Due:
        erased, idle = schedule.has_lapsed(record.state, today), schedule.idle_past_the_policy(record.state, today)
        facts = 0 if erased else len(schedule.overdue(record, now, gone))
        return _Due(record.lookup, erased, idle, facts, schedule.due_day(record) != record.stored_due_day)

    due, damaged = [], 0
    async for item in core.vault.scan(look, due_by=None if everyone else today):
        if item is None:
            damaged += 1
        elif item.erased or item.facts or item.rescheduled:
            due.append(item)
    return due, {"erased": sum(i.erased for i in due), "facts": sum(i.facts for i in due), "damaged": damaged}


async def _is_unusual(core: Core, people: int) -> bool:
    policy = core.policy.retention
    if people <= policy.halt_above_people:
        return False
    return people > policy.halt_above_share * await core.vault.call(lambda store: store.count_records())


def _enforce(core: Core, lookups: list[bytes], departures: Mapping[int, datetime], session: Session) -> Counter[str]:
    """Each record is judged again, since its owner or the bot may have come back since the survey."""
    current = session.keyring.read_meta(session.store, DEPARTURES, Departures) if departures else {}
    gone: dict[Place, datetime] = dict(departures.items() & current.items())
    counts: Counter[str] = Counter()
    for lookup in lookups:
        try:
            if record := session.open(lookup):
                counts += _enforce_on(core, session, record, gone)
        except DamagedRecord:
            counts["damaged"] += 1
    return counts


def _enforce_on(core: Core, session: Session, record: SealedRecord, gone: Mapping[Place, datetime]) -> Counter[str]:
    if core.schedule.has_lapsed(record.state, session.today):
        session.erase(record.lookup)
        session.log_erasure(crypto.random_bytes(TOKEN_BYTES))
        return Counter(erased=1)
    if overdue := core.schedule.overdue(record, session.now, gone):
        refresh_index(record)
        record.destroy(overdue)
        session.log(record, "expire", "job", None)
    session.put(record)
    return Counter(facts=len(overdue))
