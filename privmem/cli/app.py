"""The tree of commands, and the boundary at which any fault becomes one sentence."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from itertools import takewhile
from pathlib import Path
from typing import Annotated, cast

import typer
from typer import Context, Option

from privmem.cli import (
    doctor,
    erasing,
    facts,
    importing,
    maintenance,
    oversight,
    rights,
    serving,
    starting,
    terminal,
    tokens,
)
from privmem.cli.arguments import AsJson
from privmem.cli.faults import explain
from privmem.cli.terminal import Report

_Command = Callable[..., Report | None]

# By the panel of `--help`. A command's name is its function's, and a group is its name, its summary and its commands.
_COMMANDS: dict[str, list[_Command | tuple[str, str, list[_Command]]]] = {
    "Getting started": [starting.init, serving.run, serving.demo, doctor.doctor],
    "One member's memory": [
        *(facts.save, facts.show, facts.edit, facts.forget, facts.settle, facts.undo, facts.bring_back, facts.search),
        *(facts.context, rights.export, rights.log, rights.pause, rights.resume, rights.settings, erasing.erase),
    ],
    "Looking after the store": [
        *(importing.import_, oversight.stats, oversight.verify, maintenance.backup, maintenance.restore),
        ("jobs", "Retention, the access log and scheduled backups.", [oversight.run]),
        ("model", "The reader: the local model that understands everyday wording.", [starting.fetch]),
        ("keys", "The root key.", [maintenance.rotate]),
        ("policy", "The policy in force.", [oversight.notice]),
    ],
    "For other programs": [
        *(serving.serve, serving.mcp),
        ("tokens", "What other programs reach `privmem serve` with.", [tokens.create, tokens.list_, tokens.revoke]),
    ],
}


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    root = typer.main.get_command(build())
    try:
        return int(root.main(list(arguments) or ["--help"], "privmem", standalone_mode=False) or 0)
    except Exception as error:  # noqa: BLE001 - A traceback could show personal text.
        fault = explain(error, root, arguments)
    terminal.note(f"privmem: {fault}")
    document = {"error": {"code": fault.code, "message": str(fault), "status": int(fault.status)}}
    with suppress(OSError, typer.Exit):  # There is nowhere left to report that.
        Report(document, []).print(as_json="--json" in takewhile(lambda word: word != "--", arguments))
    return fault.status


def build() -> typer.Typer:
    app = typer.Typer(callback=_root, add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
    for panel, entries in _COMMANDS.items():
        for entry in entries:
            if isinstance(entry, tuple):
                app.add_typer(group := typer.Typer(help=entry[1]), name=entry[0], rich_help_panel=panel)
                for command in entry[2]:
                    _add(group, command)
            else:
                _add(app, entry, panel)
    return app


def _add(app: typer.Typer, command: _Command, panel: str | None = None) -> None:
    """A command that returns a `Report` gets the option `--json`, and has its report printed."""

    @wraps(command)
    def printing(*, as_json: bool, **arguments: object) -> None:
        cast(Report, command(**arguments)).print(as_json=as_json)

    signature = inspect.signature(command)
    option = inspect.Parameter("as_json", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=AsJson)
    if reports := signature.return_annotation is Report:
        printing.__signature__ = signature.replace(parameters=[*signature.parameters.values(), option])  # type: ignore[attr-defined]
    name = command.__name__.rstrip("_").replace("_", "-")
    app.command(name, rich_help_panel=panel)(printing if reports else command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        terminal.show([f"privmem {version('privmem')}"])
        raise typer.Exit


def _root(
    ctx: Context,
    data_dir: Annotated[Path | None, Option(help="The store's folder, in place of PRIVMEM_DATA_DIR.")] = None,
    key_file: Annotated[Path | None, Option(help="The root key, in place of PRIVMEM_KEY_FILE.")] = None,
    policy: Annotated[str | None, Option(help="A policy's name or file, in place of PRIVMEM_POLICY.")] = None,
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")] = False,
) -> None:
    """The memory that a Discord bot can be trusted with. Try `privmem demo`, or begin with `privmem init`."""
    ctx.obj = {"data_dir": data_dir, "key_file": key_file, "policy": policy}
