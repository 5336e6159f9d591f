"""`privmem tokens create`, `list` and `revoke`."""

from typing import Annotated

import typer

import privmem
from privmem import PER_MINUTE, Token
from privmem.cli import terminal
from privmem.cli.arguments import AsJson, checked_id
from privmem.cli.opening import with_memory
from privmem.wording import moment

Name = Annotated[str, typer.Argument(help="The program's name, which members see in their access log.")]


def create(
    ctx: typer.Context,
    name: Name,
    place: Annotated[
        list[str] | None,
        typer.Option(help="In place of app:NAME, and repeatable. dm reaches all of each person's facts."),
    ] = None,
    all_places: Annotated[bool, typer.Option("--all-places", help="Every server and named place, but not dm.")] = False,
    user: Annotated[str | None, typer.Option(help="Reach only this person. MCP needs it.")] = None,
    rights: Annotated[bool, typer.Option("--rights", help="Also allow settings, export and erase.")] = False,
    per_minute: Annotated[int, typer.Option(min=1, help="The rate limit, for each process.")] = PER_MINUTE,
    as_json: AsJson = False,
) -> None:
    """Print a new token. Only its hash is kept, so it cannot be shown again."""
    person = user and checked_id(user)
    secret = with_memory(
        ctx,
        lambda memory: memory.tokens.create(
            name, places=place or (), all_places=all_places, user=person, rights=rights, per_minute=per_minute
        ),
    )
    terminal.report({"name": name, "token": secret}, [secret], as_json=as_json)


def list_(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the tokens, and how far each reaches."""
    tokens = with_memory(ctx, lambda memory: memory.tokens.list())
    document = {"tokens": [privmem.as_json(token) | {"places": list(map(str, token.places))} for token in tokens]}
    terminal.report(document, terminal.columns(list(map(_row, tokens))) or ["There are no tokens."], as_json=as_json)


def _row(token: Token) -> tuple[str, ...]:
    wider = {"all places": token.all_places, "one person": token.one_person, "settings, export and erase": token.rights}
    reach = [*map(str, token.places), *(words for words, is_so in wider.items() if is_so)]
    return token.name, moment(token.created_at), f"{token.per_minute:,} a minute", "; ".join(reach)


def revoke(ctx: typer.Context, name: Name, as_json: AsJson = False) -> None:
    """Make a token useless at once, in every process. The facts that it saved stay."""
    with_memory(ctx, lambda memory: memory.tokens.revoke(name))
    terminal.report({"revoked": name}, ["The token is revoked."], as_json=as_json)
