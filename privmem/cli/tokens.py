"""`privmem tokens create`, `list` and `revoke`."""

from collections.abc import Awaitable
from typing import Annotated

from typer import Argument, Context, Option

import privmem
from privmem import PER_MINUTE, Memory, Token
from privmem.cli import terminal
from privmem.cli.arguments import checked_id
from privmem.cli.opening import with_memory
from privmem.cli.terminal import Report
from privmem.wording import moment

Name = Annotated[str, Argument(help="The program's name, which members see in their access log.")]


def create(
    ctx: Context,
    name: Name,
    place: Annotated[
        list[str] | None, Option(help="In place of app:NAME, and repeatable. dm reaches all of each person's facts.")
    ] = None,
    all_places: Annotated[bool, Option("--all-places", help="Every server and named place, but not dm.")] = False,
    user: Annotated[str | None, Option(callback=checked_id, help="Reach only this person. MCP needs it.")] = None,
    rights: Annotated[bool, Option("--rights", help="Also allow settings, export and erase.")] = False,
    per_minute: Annotated[int, Option(min=1, help="The rate limit, for each process.")] = PER_MINUTE,
) -> Report:
    """Print a new token. Only its hash is kept, so it cannot be shown again."""

    def make(memory: Memory) -> Awaitable[str]:
        return memory.tokens.create(
            name, places=place or (), all_places=all_places, user=user, rights=rights, per_minute=per_minute
        )

    secret = with_memory(ctx, make)
    return Report({"name": name, "token": secret}, [secret])


def list_(ctx: Context) -> Report:
    """List the tokens, and how far each reaches."""
    tokens = with_memory(ctx, lambda memory: memory.tokens.list())
    document = {"tokens": [privmem.as_json(token) | {"places": list(map(str, token.places))} for token in tokens]}
    return Report(document, terminal.columns(list(map(_row, tokens))) or ["There are no tokens."])


def _row(token: Token) -> tuple[str, ...]:
    wider = {"all places": token.all_places, "one person": token.one_person, "settings, export and erase": token.rights}
    reach = [*map(str, token.places), *(words for words, is_so in wider.items() if is_so)]
    return token.name, moment(token.created_at), f"{token.per_minute:,} a minute", "; ".join(reach)


def revoke(ctx: Context, name: Name) -> Report:
    """Make a token useless at once, in every process. The facts that it saved stay."""
    with_memory(ctx, lambda memory: memory.tokens.revoke(name))
    return Report({"revoked": name}, ["The token is revoked."])
