"""Commands about the store as a whole: its jobs, its totals, its soundness and its privacy notice."""

import logging
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer
from msgspec import structs

from privmem import JobReport, Memory, Stats
from privmem.cli import terminal
from privmem.cli.arguments import AsJson, DryRun, Locale
from privmem.cli.faults import Fault, Status, needs_attention
from privmem.cli.opening import with_memory
from privmem.wording import moment


def run(
    ctx: typer.Context,
    dry_run: DryRun = False,
    force: Annotated[bool, typer.Option("--force", help="Go on even if unusually many would be erased.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run every job once, as from cron."""
    logger = logging.getLogger("privmem.jobs")
    logger.addHandler(quiet := logging.NullHandler())  # The reports say all that it would.
    try:
        reports = with_memory(ctx, lambda memory: memory.jobs.run(dry_run=dry_run, force=force))
    finally:
        logger.removeHandler(quiet)
    lines = _job_lines(reports) + ["This was a dry run: nothing was changed."] * dry_run
    if any(report.outcome == "busy" for report in reports):
        lines = ["Another process is running the jobs."]
    terminal.report({"dry_run": dry_run, "jobs": reports}, lines, as_json=as_json)
    if stopped := next((report for report in reports if report.outcome in ("halted", "failed")), None):
        raise needs_attention(f"The {stopped.name} job {stopped.outcome}: {stopped.problem}")


def _job_lines(reports: Sequence[JobReport]) -> list[str]:
    def row(report: JobReport) -> tuple[str, ...]:
        counts = ", ".join(f"{name}: {count:,}" for name, count in report.counts.items())
        return report.name, report.outcome, moment(report.finished_at), counts

    return terminal.columns(list(map(row, reports)))


def stats(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Print totals and trends. Nothing in them is about one person."""
    totals = with_memory(ctx, Memory.stats)
    document = structs.asdict(totals) | {"share_merged_by_model": totals.share_merged_by_model}
    terminal.report(document, _stats_lines(totals), as_json=as_json)


def _stats_lines(totals: Stats) -> Iterator[str]:
    yield from terminal.columns(
        [
            ("People", f"{totals.people:,}"),
            ("Shared records", f"{totals.shared_records:,}"),
            ("Damaged records", f"{totals.damaged_records:,}"),
            ("Facts", ", ".join(f"{kind}: {count:,}" for kind, count in totals.facts.items())),
            ("Merged by a model", f"{totals.share_merged_by_model:.0%} of recent saves"),
        ]
    )
    if days := [(str(day.day), f"{day.saves:,}", f"{day.reads:,}") for day in totals.days]:
        yield from ("", *terminal.columns([("Day", "Saves", "Reads"), *days]))
    yield from ("", *(_job_lines(totals.jobs) or ["The jobs have never run."]))
    yield from (f"{job.name}: {job.problem}" for job in totals.jobs if job.problem)


def verify(
    ctx: typer.Context,
    receipt: Annotated[str | None, typer.Argument(metavar="RECEIPT", help="Look up this erasure instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check every record and the access log, or one erasure's receipt."""
    if receipt is not None:
        erased_at = with_memory(ctx, lambda memory: memory.erased_at(receipt))
        if erased_at is None:
            sentence = "The access log holds no such receipt; check the id, and that it is newer than the log's limit."
            raise Fault(Status.ATTENTION, sentence, code="unknown-receipt")
        lines = [f"The access log records this erasure at {moment(erased_at)}."]
        terminal.report({"ok": True, "erased_at": erased_at}, lines, as_json=as_json)
        return
    found = with_memory(ctx, Memory.verify)
    checked = f"{terminal.counted(found.records, 'record')} and {found.log_entries:,} of the access log's entries"
    lines = found.problems or [f"The store is sound: checked {checked}."]
    terminal.report(structs.asdict(found) | {"ok": found.ok}, lines, as_json=as_json)
    if not found.ok:
        raise needs_attention("The store did not verify; keep a copy of it, and mend what the report lists.")


def notice(ctx: typer.Context, locale: Locale = "en-US", as_json: AsJson = False) -> None:
    """Print the privacy notice that the policy in force gives, for you to publish."""
    from privmem.wording.notice import privacy_notice

    async def work(memory: Memory) -> str:
        if not memory.policy.notice.contact:
            terminal.note("The notice does not say how to reach you: set PRIVMEM_CONTACT.")
        return privacy_notice(
            memory.policy,
            merge_models=memory.merge_models,
            chat_model=memory.chat_model,
            has_backups=await memory.has_backups(),
            erasure_reaches_storage=memory.erasure_reaches_storage,
            locale=locale,
        )

    text = with_memory(ctx, work, model=True)
    terminal.report({"notice": text}, text.splitlines(), as_json=as_json)
