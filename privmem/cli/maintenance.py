"""`privmem backup`, `restore` and `keys rotate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from privmem.cli import terminal
from privmem.cli.arguments import AsJson
from privmem.cli.faults import Fault, Status, needs_attention
from privmem.cli.opening import settings_of, with_memory
from privmem.cli.terminal import progress_bar
from privmem.maintenance import ArchiveInfo, Copied, RotationReport, key_file_of
from privmem.wording import moment


def backup(
    ctx: typer.Context,
    folder: Annotated[Path | None, typer.Argument(metavar="DIR", help="By default, PRIVMEM_BACKUP_DIR.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="DIR has been destroyed: stop keeping its ledger.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write an encrypted archive and its ledger. The bot may go on running."""
    target = folder or (None if forget else settings_of(ctx).backup_dir)
    if target is None:
        raise Fault(Status.USAGE, "DIR is missing; see `privmem backup --help`.")
    if forget:
        if not with_memory(ctx, lambda memory: memory.forget_backup_folder(target)):
            raise Fault(Status.REFUSED, "The store keeps no ledger in that folder; check the path.")
        terminal.report({"forgotten": target}, [f"Erasures no longer reach any archive in {target}."], as_json=as_json)
        return
    made = with_memory(ctx, lambda memory: memory.backup(target))
    lines = [
        f"Wrote {made.archive} ({made.size:,} bytes), with {_contents(made)}.",
        f"A restore needs the root key and the latest {made.ledger.name}: copy that along with the archives.",
    ]
    _report(made, lines, as_json=as_json)


def restore(
    ctx: typer.Context,
    archive: Annotated[Path, typer.Argument(metavar="ARCHIVE", help="Its ledger must be beside it.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the store that is there.")] = False,
    discard_other_store: Annotated[
        bool, typer.Option("--discard-other-store", help="With --overwrite: even if it does not open as this one.")
    ] = False,
    accept_older_ledger: Annotated[
        bool, typer.Option("--accept-older-ledger", help="Go on, though people may be missing or come back.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only verify the archive and its ledger.")] = False,
    as_json: AsJson = False,
) -> None:
    """Verify an archive, and make it the store."""
    from privmem import maintenance

    settings = settings_of(ctx)
    with progress_bar("Verifying" if dry_run else "Restoring") as advance:
        if dry_run:
            info = maintenance.inspect_archive(settings, archive)
        else:
            info = maintenance.restore(
                settings,
                archive,
                overwrite=overwrite,
                discard_other_store=discard_other_store,
                accept_older_ledger=accept_older_ledger,
                progress=advance,
            )
    _report(info, list(_restore_lines(info, dry_run=dry_run)), as_json=as_json)


def _restore_lines(info: ArchiveInfo, *, dry_run: bool) -> Iterator[str]:
    yield from terminal.columns(
        [
            ("Archive made", moment(info.made_at)),
            ("Ledger written", moment(info.ledger_written_at)),
            ("Erased since, and left out", f"{info.erased:,}"),
        ]
    )
    if info.warning:
        yield info.warning
    yield f"The archive is sound, and would restore {_contents(info)}." if dry_run else f"Restored {_contents(info)}."


def rotate(
    ctx: typer.Context,
    new_key_file: Annotated[
        Path | None, typer.Option(help="Where the new key goes. By default, it takes the old one's place.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Put the store and its backups' ledgers under a new root key. Stop the bot first."""
    from privmem import maintenance

    with progress_bar("Rotating") as advance:
        done = maintenance.rotate_root_key(settings_of(ctx), new_key_file=new_key_file, progress=advance)
    moved = done.key_file != key_file_of(settings_of(ctx))
    _report(done, list(_rotation_lines(done, moved=moved)), as_json=as_json)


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


def _report(copied: Copied, lines: list[str], *, as_json: bool) -> None:
    terminal.report(copied, lines, as_json=as_json)
    if copied.damaged_records:
        left_out = terminal.counted(copied.damaged_records, "damaged record")
        raise needs_attention(f"That is done, but without {left_out}; keep the earlier archives, which may hold them.")
    if not copied.log_intact:
        raise needs_attention(
            "That is done, but the access log had been altered; find out who could write to the store."
        )
