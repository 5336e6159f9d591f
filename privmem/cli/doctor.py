"""`privmem doctor`: each part of the set-up, and how to mend it."""

import asyncio
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from msgspec import Struct
from typer import Context

from privmem import DM, JobReport, Memory, PrivmemError
from privmem.cli import terminal
from privmem.cli.opening import NO_LOGIN, discord_token, settings_of, with_memory
from privmem.cli.terminal import Report
from privmem.maintenance import Settings, check_local_models, connect_chat_model, key_file_of, read_root_key

LOW_DISK_BYTES = 100_000_000
JOBS_OVERDUE = timedelta(days=2)
BACKUP_JOBS = ("ledgers", "backups")
OWN_FILES = ("privmem.*", "privmem-*.archive", "*.lock", "log-*.head")

Level = Literal["ok", "note", "problem"]
Findings = Iterator[tuple[Level, str]]


class Check(Struct, frozen=True):
    name: str
    level: Level
    detail: str


def doctor(ctx: Context) -> Report:
    """Check the whole set-up, and say how to mend it. A configured model gets one made-up statement."""
    settings = settings_of(ctx)
    policy, key = _check("policy", _policy(settings)), _check("key", _key(settings))
    checks = [*_check("config", _config(settings)), *_check("variables", _variables()), *policy, *key]
    jobs: list[JobReport] = []
    if policy[0].level == "ok":
        checks += _check("store", _store(ctx, settings, jobs)) if key[0].level == "ok" else []
        checks += _check("model", _model(settings))
    checks += [*_check("chat", _chat(settings)), *_check("judges", _judges(settings))]
    checks += [*_check("backups", _backups(settings, jobs)), *_check("discord", _discord())]
    problems = sum(check.level == "problem" for check in checks)
    lines = terminal.columns([(check.level, check.name, check.detail) for check in checks])
    problem = f"Found {terminal.counted(problems, 'problem')}; mend what the report lists."
    return Report({"ok": not problems, "checks": checks}, lines, problem if problems else None)


def _check(name: str, findings: Findings) -> list[Check]:
    """The generator does its work in here, so that an error becomes one more finding."""
    checks: list[Check] = []
    try:
        checks.extend(Check(name, *finding) for finding in findings)
    except PrivmemError as error:
        checks.append(Check(name, "problem", str(error)))
    except OSError as error:
        checks.append(Check(name, "problem", f"{error.filename} cannot be used ({error.strerror}). Check its owner."))
    return checks


def _config(settings: Settings) -> Findings:
    if settings.config_file is None:
        yield "note", "No config file describes this store, so every command needs the same variables as the bot."
    elif settings.config_file.is_file() and os.name == "posix" and settings.config_file.stat().st_mode & 0o077:
        yield "problem", f"Other users can read or change the config file. Run: chmod 600 {settings.config_file}"
    else:
        yield "ok", str(settings.config_file)


def _variables() -> Findings:
    return (("problem", sentence) for sentence in Settings.misspellings(sorted(os.environ)))


def _policy(settings: Settings) -> Findings:
    notice = settings.load_policy().notice
    yield "ok", str(settings.policy or "default")
    if not notice.contact:
        yield "note", "The privacy notice does not say how to reach you. Set PRIVMEM_CONTACT."
    if not (notice.chat_model or settings.chat_model):
        yield "note", "If your bot chats with a model, name it for the privacy notice in notice.chat_model."


def _key(settings: Settings) -> Findings:
    path = key_file_of(settings)
    if path and not path.exists() and not settings.data_dir.exists():
        yield "problem", f"There is no root key at {path}, and no store. Run `privmem init`."
        return
    read_root_key(settings)
    yield "ok", str(path or "from the environment")


def _store(ctx: Context, settings: Settings, jobs: list[JobReport]) -> Findings:
    """Adds the jobs' last reports to `jobs`."""
    stats = with_memory(ctx, Memory.stats)
    jobs += stats.jobs
    where = "PostgreSQL" if settings.database_url else settings.data_dir
    yield "ok", f"{where}, with {terminal.counted(stats.people, 'person', 'people')}"
    if stats.damaged_records:
        yield "problem", f"Damaged records: {stats.damaged_records:,}. Restore a backup, or have their owners erase."
    if os.name == "posix" and settings.data_dir.exists() and settings.data_dir.stat().st_mode & 0o022:
        yield "problem", f"Other users can change the data folder. Run: chmod 700 {settings.data_dir}"
    yield from _room(settings.data_dir)
    yield from _jobs(jobs)


def _jobs(jobs: list[JobReport]) -> Findings:
    remedy = "The bot runs them by itself; without one, put `privmem jobs run` in cron."
    if not jobs:
        yield "note", f"The jobs have never run. {remedy}"
    elif (idle := datetime.now(UTC) - max(job.finished_at for job in jobs)) > JOBS_OVERDUE:
        yield "problem", f"The jobs last ran {idle.days} days ago. {remedy}"
    yield from _failures(job for job in jobs if job.name not in BACKUP_JOBS)


def _failures(jobs: Iterable[JobReport]) -> Findings:
    return (("problem", f"The {job.name} job {job.outcome}: {job.problem}") for job in jobs if job.problem)


def _room(folder: Path) -> Findings:
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        yield "problem", f"{existing} is not a folder that you can write to. Check its owner."
    elif (free := shutil.disk_usage(existing).free) < LOW_DISK_BYTES:
        yield "problem", f"The disk of {folder} has only {free // 1_000_000} MB left. Free some space."
    files = (path for pattern in OWN_FILES for path in folder.glob(pattern))
    if barred := sorted(path.name for path in files if not os.access(path, os.R_OK | os.W_OK)):
        yield "problem", f"You cannot use {', '.join(barred[:3])} in {folder}. Run as root: chown -R BOT_USER {folder}"


def _model(settings: Settings) -> Findings:
    if not settings.model and not settings.model_url:
        yield "ok", "none, so nothing is sent anywhere"
        return
    with tempfile.TemporaryDirectory() as folder:
        models, merged_by = asyncio.run(_trial_save(settings, Path(folder)))
    if merged_by == "model":
        yield "ok", f"{', '.join(models)}: merged a made-up statement"
    else:
        yield "problem", f"{', '.join(models)}: no usable plan, so it is not used. Standard error says why."


async def _trial_save(settings: Settings, folder: Path) -> tuple[tuple[str, ...], str]:
    """On a store of its own, so that the model is sent nothing about any member."""
    async with Memory.open(
        data_dir=folder / "store",
        key_file=folder / "key",
        policy=settings.policy,
        model=settings.model,
        model_url=settings.model_url.get_secret_value() if settings.model_url else None,
        model_api_key=settings.model_api_key.get_secret_value() if settings.model_api_key else None,
        embeddings=False,
        reader=False,
        create=True,
    ) as memory:
        await memory.configure(0, model_consent=False)
        await memory.save(0, "I live in Paris", place=DM)
        await memory.configure(0, model_consent=True)
        return memory.merge_models, (await memory.save(0, "I moved to Berlin", place=DM)).merged_by


def _chat(settings: Settings) -> Findings:
    owned = AsyncExitStack()
    try:
        if endpoint := connect_chat_model(settings, owned):
            yield "ok", f"{endpoint.label}; it was not asked"
    finally:
        asyncio.run(owned.aclose())


def _judges(settings: Settings) -> Findings:
    has_reader, by_meaning = check_local_models(settings)
    judges = ["the rules", *["the reader"] * has_reader, *["a model"] * bool(settings.model)]
    yield "ok", f"{', '.join(judges)}; search goes by {'meaning and words' if by_meaning else 'words'}"
    if not has_reader and settings.reader is None:
        yield "note", "The reader is off. Install the `reader` extra, and run `privmem model fetch`."


def _backups(settings: Settings, jobs: list[JobReport]) -> Findings:
    folder = settings.backup_dir
    if problems := [*(_room(folder) if folder else ()), *_failures(job for job in jobs if job.name in BACKUP_JOBS)]:
        yield from problems
    elif folder is None:
        yield "note", "None are scheduled. Set PRIVMEM_BACKUP_DIR to a folder on another disk."
    elif any(job.name == "backups" for job in jobs):
        yield "ok", str(folder)
    else:
        yield "note", f"The jobs have made none in {folder} yet. Start the bot, with this PRIVMEM_BACKUP_DIR."


def _discord() -> Findings:
    if not (token := discord_token()):
        yield "note", f"For `privmem run` only: {NO_LOGIN}"
    elif token.count(".") != 2 or any(mark in token for mark in " \"'"):
        yield "problem", "DISCORD_TOKEN is not a bot's token, which has three parts joined by dots. Copy it again."
    else:
        yield "ok", "DISCORD_TOKEN has a token's shape; Discord was not asked"
