"""`/memory-admin`: totals and upkeep for the bot's owner. Nothing here shows anyone's facts."""

from collections.abc import Sequence

import discord

from privmem import JobReport, Memory, Refused, Stats
from privmem.bot.handlers.rights import erase_member
from privmem.bot.layout import heading, question
from privmem.bot.reply import CAUTION, DONE, NEUTRAL, Reply
from privmem.bot.text import clipped, escaped, timestamp
from privmem.bot.turn import Turn
from privmem.wording.notice import receipt_text

DAYS_SHOWN = 7
NAME_CHARS = 32
PROBLEM_CHARS = 300
PROBLEMS_SHOWN = 8


async def stats(turn: Turn) -> Reply:
    totals = await (await _as_owner(turn)).stats()
    lines = [*_totals(turn, totals), *_trend(turn, totals), *heading(turn.say("jobs-title")), *_jobs(turn, totals.jobs)]
    return Reply(turn.say("stats-title"), lines)


async def jobs(turn: Turn) -> Reply:
    return _job_health(turn, await (await _as_owner(turn)).jobs.last_reports())


async def verify(turn: Turn) -> Reply:
    found = await (await _as_owner(turn)).verify()
    lines = [turn.say("verify-checked", records=found.records, entries=found.log_entries)]
    lines += [f"• {escaped(clipped(problem, PROBLEM_CHARS))}" for problem in found.problems[:PROBLEMS_SHOWN]]
    return Reply(turn.say("verify-ok" if found.ok else "verify-failed"), lines, colour=DONE if found.ok else CAUTION)


async def erase(turn: Turn, user: discord.User) -> Reply:
    await _as_owner(turn)
    # Unlike a display name, nobody else can take this one.
    member, who = user.id, {"name": escaped(clipped(user.name, NAME_CHARS)), "id": str(user.id)}

    async def go_ahead(turn: Turn) -> Reply:
        receipt = await erase_member(turn, await _as_owner(turn), member)
        if not receipt.existed:
            return Reply(turn.say("admin-nobody-title"), [turn.say("admin-nobody-body", **who)], colour=CAUTION)
        lines = [turn.say("admin-erased", **who), "", receipt_text(receipt, turn.locale)]
        return Reply(turn.say("erased-title"), lines, colour=DONE)

    body = turn.say("admin-erase-body", **who)
    return question(turn, turn.say("admin-erase-title"), [body], "button-erase", go_ahead)


async def _as_owner(turn: Turn) -> Memory:
    """Every handler here gets the memory through this check, the buttons' too."""
    if not await turn.interaction.client.is_owner(turn.interaction.user):
        raise Refused("refusal-not-owner")
    return turn.memory.acting_as("owner", place=turn.place)


async def _run_jobs(turn: Turn) -> Reply:
    return _job_health(turn, await (await _as_owner(turn)).jobs.run())


def _totals(turn: Turn, totals: Stats) -> list[str]:
    lines = [
        turn.say("stats-people", people=totals.people, shared=totals.shared_records),
        turn.say("stats-facts", **{str(kind): count for kind, count in totals.facts.items()}),
        turn.say("stats-model", percent=round(100 * totals.share_merged_by_model)),
    ]
    if totals.damaged_records:
        lines.append(turn.say("stats-damaged", count=totals.damaged_records))
    return [f"• {line}" for line in lines]


def _trend(turn: Turn, totals: Stats) -> list[str]:
    days = reversed(totals.days[-DAYS_SHOWN:])
    lines = [f"• {turn.say('stats-day', day=str(day.day), saves=day.saves, reads=day.reads)}" for day in days]
    return [*heading(turn.say("stats-days")), *lines] if lines else []


def _job_health(turn: Turn, reports: Sequence[JobReport]) -> Reply:
    colour = CAUTION if any(report.problem for report in reports) else NEUTRAL
    return Reply(turn.say("jobs-title"), _jobs(turn, reports), [turn.button("button-run-jobs", _run_jobs)], colour)


def _jobs(turn: Turn, reports: Sequence[JobReport]) -> list[str]:
    lines = []
    for report in reports:
        counts = [turn.say(f"job-{report.name}-{name}", count=count) for name, count in report.counts.items() if count]
        outcome = turn.say(f"job-{report.outcome}")
        lines.append(_job_line(turn, report.name, outcome, timestamp(report.finished_at), *counts))
        if report.problem:
            lines.append(escaped(clipped(report.problem, PROBLEM_CHARS)))
    if lines and all(report.name != "backups" for report in reports):
        lines.append(_job_line(turn, "backups", turn.say("job-off")))
    return lines or [turn.say("jobs-none")]


def _job_line(turn: Turn, name: str, *details: str) -> str:
    return " · ".join((f"• **{turn.say(f'job-{name}')}**", *details))
