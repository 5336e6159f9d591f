"""What the operator may know about the store as a whole: totals, and whether it is intact."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from datetime import date
from functools import partial

from privmem.errors import DamagedRecord
from privmem.records.facts import KINDS, Kind
from privmem.records.reports import DayTotals, JobReport, Stats, Verification
from privmem.records.subjects import is_person
from privmem.service.core import Core
from privmem.store import log
from privmem.store.base import Store
from privmem.vault import chain as chains
from privmem.vault.chain import Chain, Mark, Totals
from privmem.vault.events import Event
from privmem.vault.sealed import SealedRecord
from privmem.vault.vault import Vault

JOB_REPORTS = "job reports"
JobReports = dict[str, JobReport]


async def stats(core: Core) -> Stats:
    vault = core.vault
    now = vault.now()
    records: Counter[bool | None] = Counter()
    facts: Counter[Kind] = Counter()

    def look(record: SealedRecord) -> tuple[bool, list[Kind]]:
        return is_person(record.state.subject), [fact.kind for fact in record.unexpired(now)]

    async for seen in vault.scan(look):
        records[seen and seen[0]] += 1
        facts.update(seen[1] if seen else ())
    totals = await vault.read_meta(chains.TOTALS, Totals)
    async for event in _unsealed_events(vault):
        if event:
            chains.add_to_totals(totals, event)
    for event in await vault.call(lambda _: list(vault.read_counts.unwritten.values())):
        chains.add_to_totals(totals, event)
    first_day = now.toordinal() - chains.TOTALS_DAYS
    days = [DayTotals(date.fromordinal(day), *n) for day, n in sorted(totals.items()) if day > first_day and any(n)]
    jobs = await job_reports(vault)
    return Stats(records[True], records[False], records[None], {kind: facts[kind] for kind in KINDS}, days, jobs)


async def job_reports(vault: Vault) -> list[JobReport]:
    reports = (await vault.read_meta(JOB_REPORTS, JobReports)).values()
    # Version 0.1 reported "ok", with no counts, for backups that were not set up.
    return [report for report in reports if report.counts or report.problem]


async def verify(core: Core) -> Verification:
    vault = core.vault
    problems = await asyncio.to_thread(vault.store.check_files)
    if problems:
        return Verification(0, 0, problems)
    opened = Counter([sound async for sound in vault.scan(lambda record: bool(record.history and record.index))])
    if damaged := opened[None]:
        problems.append(f"Damaged records: {damaged}. Their owners can erase them, or a backup can restore them.")
    async with vault.jobs_lock(wait=True):
        try:
            entries = await _check_log(vault, problems)
        except DamagedRecord:
            entries = 0
            problems.append("The access log's bookkeeping is damaged or forged.")
    return Verification(opened.total(), entries, problems)


async def _check_log(vault: Vault, problems: list[str]) -> int:
    chain = Chain(vault.keyring, vault.folder)
    state = await vault.call(chain.state)

    def follow(mark: Mark, store: Store) -> tuple[Mark, bool, int]:
        entries = log.scan_chain(store, mark.position, chains.BATCH)
        reached = chain.follow(mark, entries)
        forged = sum(chain.authentic(entry) is None for entry in entries)
        return reached, bool(entries) and reached.position - mark.position == len(entries), forged

    mark, more, forged = state.base, True, 0
    while more:
        mark, more, forged_here = await vault.call(partial(follow, mark))
        forged += forged_here
    beyond = await vault.call(lambda store: log.scan_chain(store, mark.position, 1))
    if mark != state.head or beyond:
        problems.append(f"The access log's chain breaks after entry {mark.position}: one was edited, moved or removed.")
    if rolled_back := await vault.call(chain.head_problem):
        problems.append(rolled_back)
    unsealed = Counter([event is None async for event in _unsealed_events(vault)])
    if forged := forged + unsealed[True]:
        problems.append(f"Access log entries that are damaged or forged: {forged}.")
    return mark.position - state.base.position + unsealed.total()


async def _unsealed_events(vault: Vault) -> AsyncIterator[Event | None]:
    chain = Chain(vault.keyring, vault.folder)

    def next_batch(table: log.UnsealedTable, after: int, store: Store) -> list[tuple[int, Event | None]]:
        return [(entry.id, chain.authentic(entry)) for entry in log.scan_unsealed(store, table, after, chains.BATCH)]

    for table in log.UNSEALED_TABLES:
        after = 0
        while batch := await vault.call(partial(next_batch, table, after)):
            after = batch[-1][0]
            for _, event in batch:
                yield event
