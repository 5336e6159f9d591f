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

from privmem.cli import backups, doctor, erasing, facts, importing, oversight, rights, serving, starting, terminal
from privmem.cli.arguments import AsJson
from privmem.cli.faults import explain
from privmem.cli.terminal import Report

_Command = Callable[..., Report | None]

_OPERATE, _OTHERS = "Looking after the store", "For other programs"

# By the panel of `--help`. A command's name is its function's.
_COMMANDS: dict[str, list[_Command]] = {
    "Getting started": [starting.init, serving.run, serving.demo, doctor.doctor],
    "One member's memory": [
        *(facts.save, facts.show, facts.edit, facts.forget, facts.settle, facts.undo, facts.bring_back, facts.search),
        *(facts.context, rights.export, rights.log, rights.pause, rights.resume, rights.settings, erasing.erase),
    ],
    _OPERATE: [importing.import_, oversight.stats, oversight.verify, backups.backup, backups.restore],
    _OTHERS: [serving.serve, serving.mcp],
}
_TOKENS: list[_Command] = [serving.create, serving.list_, serving.revoke]
_GROUPS: list[tuple[str, str, str, list[_Command]]] = [
    (_OPERATE, "jobs", "Retention, the access log and scheduled backups.", [oversight.run]),
    (_OPERATE, "model", "The reader: the local model that understands everyday wording.", [starting.fetch]),
    (_OPERATE, "keys", "The root key.", [backups.rotate]),
    (_OPERATE, "policy", "The policy in force.", [oversight.notice]),
    (_OTHERS, "tokens", "What other programs reach `privmem serve` with.", _TOKENS),
]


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
    for panel, commands in _COMMANDS.items():
        for command in commands:
            _add(app, command, panel)
    for panel, name, summary, commands in _GROUPS:
        app.add_typer(group := typer.Typer(help=summary), name=name, rich_help_panel=panel)
        for command in commands:
            _add(group, command)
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
