"""The tree of commands, and the boundary at which any fault becomes one sentence."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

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
from privmem.cli.faults import Fault, explain
from privmem.cli.opening import Location

_MEMBER, _OPERATE, _START = "One member's memory", "Looking after the store", "Getting started"
_OTHERS = "For other programs"


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        terminal.show([f"privmem {version('privmem')}"])
        raise typer.Exit


def _locate(
    ctx: typer.Context,
    data_dir: Annotated[Path | None, typer.Option(help="The store's folder, in place of PRIVMEM_DATA_DIR.")] = None,
    key_file: Annotated[Path | None, typer.Option(help="The root key, in place of PRIVMEM_KEY_FILE.")] = None,
    policy: Annotated[str | None, typer.Option(help="A policy's name or file, in place of PRIVMEM_POLICY.")] = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """The memory that a Discord bot can be trusted with. Try `privmem demo`, or begin with `privmem init`."""
    ctx.obj = Location(data_dir=data_dir, key_file=key_file, policy=policy)


def build() -> typer.Typer:
    app = typer.Typer(callback=_locate, add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
    panels = {
        _START: (starting.init, starting.run, starting.demo, doctor.doctor),
        _MEMBER: (
            *(facts.save, facts.show, facts.edit, facts.forget, facts.settle, facts.undo, facts.bring_back),
            *(
                facts.search,
                facts.context,
                rights.export,
                rights.log,
                rights.pause,
                rights.resume,
                rights.settings,
                erasing.erase,
            ),
        ),
        _OPERATE: (importing.import_, oversight.stats, oversight.verify, maintenance.backup, maintenance.restore),
        _OTHERS: (serving.serve, serving.mcp),
    }
    for panel, commands in panels.items():
        for command in commands:
            app.command(command.__name__.rstrip("_").replace("_", "-"), rich_help_panel=panel)(command)
    for name, subcommand, summary in (
        ("jobs", oversight.run, "Retention, the access log and scheduled backups."),
        ("model", starting.fetch, "The reader: the local model that understands everyday wording."),
        ("keys", maintenance.rotate, "The root key."),
        ("policy", oversight.notice, "The policy in force."),
    ):
        group = typer.Typer(help=summary)
        group.command()(subcommand)
        app.add_typer(group, name=name, rich_help_panel=_OPERATE)
    group = typer.Typer(help="What other programs reach `privmem serve` with.")
    for name, action in (("create", tokens.create), ("list", tokens.list_), ("revoke", tokens.revoke)):
        group.command(name)(action)
    app.add_typer(group, name="tokens", rich_help_panel=_OTHERS)
    return app


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and give its exit status."""
    root = typer.main.get_command(build())
    try:
        return int(root.main(list(arguments) or ["--help"], "privmem", standalone_mode=False) or 0)
    except Exception as error:  # noqa: BLE001 - A traceback could show personal text.
        fault = explain(error, root, arguments)
    _report(fault, as_json="--json" in takewhile(lambda word: word != "--", arguments))
    return fault.status


def _report(fault: Fault, *, as_json: bool) -> None:
    terminal.note(f"privmem: {fault}")
    if as_json and not fault.after_report:
        terminal.show_last_json({"error": {"code": fault.code, "message": str(fault), "status": int(fault.status)}})
