"""Commands for a member's record as a whole: its export, its log and its settings."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Context, Option

import privmem
from privmem import LogEntry, Memory
from privmem.cli import terminal
from privmem.cli.arguments import PLACES, STREAM, AsJson, Locale, UserId, duration
from privmem.cli.faults import Fault, Status
from privmem.cli.opening import with_memory
from privmem.cli.terminal import Report
from privmem.maintenance import write_whole
from privmem.wording import moment

DEFAULT = "default"

_ANSWERS = {"yes": True, "no": False, DEFAULT: None}


def export(
    ctx: Context,
    user: UserId,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A new file, which only you can read.", readable=False)
    ] = None,
    readable: Annotated[bool, Option("--readable", help="Plain text for the member, in place of JSON.")] = False,
    locale: Locale = "en-US",
    as_json: AsJson = False,
) -> None:
    """Give everything that is held about a member."""
    if readable and as_json and not output:
        raise Fault(Status.USAGE, "--readable and --json are two formats; choose one.")
    content = with_memory(ctx, lambda memory: memory.export(user), model=True)
    if readable:
        from privmem.wording.readable import readable_export

        content = readable_export(content, locale).encode()
    if output is None or str(output) == STREAM:
        terminal.show(content.decode().removesuffix("\n").split("\n"), encoding="utf-8")
        return
    try:
        write_whole(output, content, overwrite=False)
    except FileExistsError:
        raise Fault(Status.REFUSED, "That file exists, and is left as it is; give --output a new name.") from None
    except OSError as error:
        raise Fault(Status.SETUP, f"The export cannot be written ({error.strerror}); check --output.") from None
    lines = [f"Wrote {output}. It is not encrypted: delete it once the member has it."]
    Report({"file": output}, lines).print(as_json=as_json)


def log(ctx: Context, user: UserId) -> Report:
    """List who read or changed a member's memory, newest first."""
    entries = with_memory(ctx, lambda memory: memory.access_log(user))
    document = {"entries": list(map(privmem.as_json, entries))}
    lines = terminal.columns(list(map(_entry_row, entries))) or ["The log has no entry for them."]
    return Report(document, lines)


def _entry_row(entry: LogEntry) -> tuple[str, ...]:
    action = entry.action if entry.count == 1 else f"{entry.action} x{entry.count}"
    return moment(entry.at), action, "-" if entry.place is None else str(entry.place), entry.model or entry.role


def pause(ctx: Context, user: UserId) -> Report:
    """Keep a member's facts, but stop recalling them and adding to them."""
    with_memory(ctx, lambda memory: memory.pause(user))
    return Report({"paused": True}, ["Paused: their facts are kept, but not recalled or added to."])


def resume(ctx: Context, user: UserId) -> Report:
    """End a member's pause."""
    with_memory(ctx, lambda memory: memory.resume(user))
    return Report({"paused": False}, ["Their memory is no longer paused."])


def settings(
    ctx: Context,
    user: UserId,
    model_consent: Annotated[
        Literal["yes", "no", "default"] | None, Option(help="The member's answer about the merge model.")
    ] = None,
    default_place: Annotated[str | None, Option(help=f"For their saves in Discord: {PLACES}; or default.")] = None,
    retention: Annotated[str | None, Option(help="Erase after this long idle, such as 90d; or default.")] = None,
    learning: Annotated[Literal["yes", "no"] | None, Option(help="Whether facts are learned from their chat.")] = None,
) -> Report:
    """Show a member's settings, changing those that are given."""
    changes: dict[str, Any] = {}
    if model_consent is not None:
        changes["model_consent"] = _ANSWERS[model_consent]
    if learning is not None:
        changes["learning"] = _ANSWERS[learning]
    if default_place is not None:
        changes["default_place"] = None if default_place == DEFAULT else default_place
    if retention is not None:
        changes["retention"] = None if retention == DEFAULT else duration(retention, "--retention")
    # Consent is given to the models that are configured, so they have to be known.
    held = with_memory(ctx, partial(Memory.configure if changes else Memory.settings, user=user, **changes), model=True)
    days, place = held.retention.days if held.retention else None, privmem.as_json(held)["default_place"]
    document = {"has_record": held.has_record, "paused": held.paused, "model_consent": held.model_consent}
    document |= {"learning": held.learning, "learning_chosen": held.learning_chosen}
    words = {True: "yes", False: "no", None: "not answered"}
    rows = [
        ("Paused", words[held.paused]),
        ("Learning from chat", words[held.learning if held.learning_chosen else None]),
        ("Model consent", words[held.model_consent]),
        ("Default place", place or "wherever they say it"),
        ("Retention", terminal.counted(days, "day") if days else "the policy's"),
    ]
    lines = terminal.columns(rows) if held.has_record else ["Nothing is held about them."]
    return Report(document | {"default_place": place, "retention_days": days}, lines)
