"""`privmem import`: another bot's whole database, or one member's own file."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from msgspec import Struct, field, structs
from typer import Argument, Context, Option

import privmem
from privmem import Change, DamagedRecord, Memory, Place, Refused, StoreUnavailable, as_place
from privmem.cli import terminal, views
from privmem.cli.arguments import PLACES, STREAM, DryRun, checked_id, owner, place_for, read_input
from privmem.cli.faults import Fault, Status
from privmem.cli.opening import with_memory
from privmem.cli.terminal import Advance, Report, progress_bar
from privmem.maintenance import MAX_SHARING_A_COMMIT, Source, open_source

_STILL_THERE = "The source file still exists, unencrypted. Delete it and its copies once you have checked the import."
_DRY_RUN = "This was a dry run: nothing was imported."


class _ImportTotals(Struct):
    people: int = 0
    shared_records: int = 0
    added: int = 0
    known: int = 0
    replaced: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)
    """Whole records that were turned down, by the sentence that says why."""

    def count(self, scope: str, change: Change) -> None:
        self.people += scope == "person"
        self.shared_records += scope != "person"
        self.added += len(change.added)
        self.known += len(change.known)
        self.replaced += len(change.removed) + len(change.outdated)
        self.skipped.update(change.skipped)


def import_(
    ctx: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="A PigPig database or a mem0 dump.", readable=False)],
    place: Annotated[str | None, Option(help=f"Where the bot may use people's facts: {PLACES}.")] = None,
    user: Annotated[
        str | None, Option(callback=checked_id, help="FILE is this member's own export or list of memories.")
    ] = None,
    dry_run: DryRun = False,
) -> Report:
    """Import another bot's memories, or with --user one member's file."""
    if user is not None:
        return _import_member(ctx, user, file, place, dry_run=dry_run)
    if place is not None:
        return _import_everyone(ctx, file, as_place(place), dry_run=dry_run)
    raise Fault(Status.USAGE, f"The source does not say who may see its facts; give --place, as {PLACES}.")


def _import_member(ctx: Context, user: str, file: Path, place: str | None, *, dry_run: bool) -> Report:
    content = read_input(file, privmem.MAX_EXPORT_BYTES)
    change = with_memory(ctx, lambda memory: memory.import_(user, content, place=place, dry_run=dry_run))
    ending = [_DRY_RUN] if dry_run else [] if str(file) == STREAM else [_STILL_THERE]
    document: dict[str, Any] = privmem.as_json(change) | {"dry_run": dry_run}
    left_out = [f"Left out: {each['text']}" for each in document.get("left_out", ())]
    return Report(document, [*views.change_lines(change), *left_out, *ending])


def _import_everyone(ctx: Context, file: Path, place: Place, *, dry_run: bool) -> Report:
    with open_source(file) as source, progress_bar("Importing") as advance:
        totals = with_memory(ctx, lambda memory: _merge(memory, source, place, advance, dry_run=dry_run))
        totals.skipped.update(source.skipped)
    warnings = [*source.warnings, _DRY_RUN if dry_run else _STILL_THERE]
    document = structs.asdict(totals) | {"skipped": dict(totals.skipped), "refused": dict(totals.refused)}
    refused = totals.refused.total()
    problem = f"Records left out: {refused:,}; mend the causes and import again, which adds nothing twice."
    document |= {"dry_run": dry_run, "warnings": warnings}
    return Report(document, [*_lines(totals), *warnings], problem if refused else None)


async def _merge(memory: Memory, source: Source, place: Place, advance: Advance, *, dry_run: bool) -> _ImportTotals:
    totals, waiting = _ImportTotals(), iter(source)

    async def caller() -> None:
        for scope, given, batch in waiting:
            whose = owner(scope, given)
            try:
                totals.count(scope, await memory.import_(whose, batch, place=place_for(whose, place), dry_run=dry_run))
            except (Refused, DamagedRecord) as error:
                totals.refused[str(error)] += 1
            advance(totals.people + totals.shared_records + totals.refused.total(), source.total)

    callers = [asyncio.create_task(caller()) for _ in range(MAX_SHARING_A_COMMIT)]
    try:
        await asyncio.gather(*callers)
    except StoreUnavailable as error:
        cause = f"The import stopped part way, and running it again adds nothing twice. {error}"
        raise Fault(Status.UNAVAILABLE, cause, code=error.code) from None
    finally:
        for task in callers:
            task.cancel()
    return totals


def _lines(totals: _ImportTotals) -> Iterator[str]:
    counts = {"People": totals.people, "Servers and channels": totals.shared_records, "Facts added": totals.added}
    counts |= {"Already known": totals.known, "Replaced by newer ones": totals.replaced}
    yield from terminal.columns([(name, f"{count:,}") for name, count in counts.items()])
    yield from views.reason_lines("Skipped", totals.skipped)
    if totals.refused:
        yield "Whole records left out"
        yield from (f"{count:>9,}  {sentence}" for sentence, count in totals.refused.items())
