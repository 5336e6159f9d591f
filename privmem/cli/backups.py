"""`privmem backup`, `restore` and `keys rotate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from privmem import maintenance
from privmem.cli import terminal
from privmem.cli.faults import Fault, Status
from privmem.cli.opening import settings_of, with_memory
from privmem.cli.terminal import Report, progress_bar
from privmem.maintenance import Copied, RotationReport, key_file_of
from privmem.wording import moment


def backup(
    ctx: Context,
    folder: Annotated[Path | None, Argument(metavar="DIR", help="By default, PRIVMEM_BACKUP_DIR.")] = None,
    forget: Annotated[bool, Option("--forget", help="DIR has been destroyed: stop keeping its ledger.")] = False,
) -> Report:
    """Write an encrypted archive and its ledger. The bot may go on running."""
    target = folder or (None if forget else settings_of(ctx).backup_dir)
    if target is None:
        raise Fault(Status.USAGE, "DIR is missing; see `privmem backup --help`.")
    if forget:
        if not with_memory(ctx, lambda memory: memory.forget_backup_folder(target)):
            raise Fault(Status.REFUSED, "The store keeps no ledger in that folder; check the path.")
        return Report({"forgotten": target}, [f"Erasures no longer reach any archive in {target}."])
    made = with_memory(ctx, lambda memory: memory.backup(target))
    lines = [
        f"Wrote {made.archive} ({made.size:,} bytes), with {_contents(made)}.",
        f"A restore needs the root key and the latest {made.ledger.name}: copy that along with the archives.",
    ]
    return _report(made, lines)


def restore(
    ctx: Context,
    archive: Annotated[Path, Argument(metavar="ARCHIVE", help="Its ledger must be beside it.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the store that is there.")] = False,
    discard_other_store: Annotated[
        bool, Option("--discard-other-store", help="With --overwrite: even if it does not open as this one.")
    ] = False,
    accept_older_ledger: Annotated[
        bool, Option("--accept-older-ledger", help="Go on, though people may be missing or come back.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only verify the archive and its ledger.")] = False,
) -> Report:
    """Verify an archive, and make it the store."""
    settings = settings_of(ctx)
    if dry_run:
        with progress_bar("Verifying"):
            info = maintenance.inspect_archive(settings, archive)
    else:
        risks = {"discard_other_store": discard_other_store, "accept_older_ledger": accept_older_ledger}
        with progress_bar("Restoring") as advance:
            info = maintenance.restore(settings, archive, overwrite=overwrite, progress=advance, **risks)
    rows = [
        ("Archive made", moment(info.made_at)),
        ("Ledger written", moment(info.ledger_written_at)),
        ("Erased since, and left out", f"{info.erased:,}"),
    ]
    outcome = f"{'The archive is sound, and would restore' if dry_run else 'Restored'} {_contents(info)}."
    return _report(info, [*terminal.columns(rows), *filter(None, [info.warning]), outcome])


def rotate(
    ctx: Context,
    new_key_file: Annotated[
        Path | None, Option(help="Where the new key goes. By default, it takes the old one's place.")
    ] = None,
) -> Report:
    """Put the store and its backups' ledgers under a new root key. Stop the bot first."""
    with progress_bar("Rotating") as advance:
        done = maintenance.rotate_root_key(settings_of(ctx), new_key_file=new_key_file, progress=advance)
    moved = done.key_file != key_file_of(settings_of(ctx))
    return _report(done, list(_rotation_lines(done, moved=moved)))


def _rotation_lines(done: RotationReport, *, moved: bool) -> Iterator[str]:
    yield f"Sealed {_contents(done)} under a new root key, which is in {done.key_file}. Keep a copy of it."
    if moved:
        yield "Point PRIVMEM_KEY_FILE at it, or put it where the old key came from, before you start the bot."
    old_key = f"The old key, in {done.former_key_file}," if done.former_key_file else "The old key"
    yield f"{old_key} opens nothing in the store. Destroy it once every copy of a ledger has been replaced."
    for folder in done.ledgers_waiting:
        yield f"The ledger in {folder} is still under the old key: bring it back, and run `privmem jobs run`."


def _contents(copied: Copied) -> str:
    return f"{terminal.counted(copied.records, 'record')} and {terminal.counted(copied.facts, 'fact')}"


def _report(copied: Copied, lines: list[str]) -> Report:
    problem = None
    if copied.damaged_records:
        left_out = terminal.counted(copied.damaged_records, "damaged record")
        problem = f"That is done, but without {left_out}; keep the earlier archives, which may hold them."
    elif not copied.log_intact:
        problem = "That is done, but the access log had been altered; find out who could write to the store."
    return Report(copied, lines, problem)
