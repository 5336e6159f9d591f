"""Commands that read and change one member's facts."""

from typing import Annotated, Literal

import typer

import privmem
from privmem import DM, Change, Kind, User
from privmem.cli import terminal, views
from privmem.cli.arguments import PLACES, AsJson, FactId, InScope, UserId, Yes, duration, owner, place_for, text_of
from privmem.cli.faults import Fault, Status
from privmem.cli.opening import with_memory

MAX_TOPIC_MATCHES = 100

UsableIn = Annotated[str | None, typer.Option(help="Only what the bot may use in this server, or in dm.")]


def save(
    ctx: typer.Context,
    user: UserId,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The statement, or - to read it from standard input.")],
    place: Annotated[str, typer.Option(help=f"Where the bot may use it: {PLACES}.")] = DM,
    expires: Annotated[str | None, typer.Option(help="Forget it after this long, such as 12h or 7d.")] = None,
    scope: InScope = "person",
    as_json: AsJson = False,
) -> None:
    """Merge a statement into what is known."""
    whose, statement = owner(scope, user), text_of(text)
    lifetime = None if expires is None else duration(expires, "--expires")
    change = with_memory(
        ctx,
        lambda memory: memory.save(whose, statement, place=place_for(whose, place), expires=lifetime),
        model=True,
        local_models=True,
    )
    lines = list(views.change_lines(change))
    new = [fact for fact in change.added if fact not in change.kept]
    if scope == "person" and new:
        lines.append(f"The bot may use this {views.where(min(new, key=lambda fact: fact.sensitive).place)}.")
    terminal.report(privmem.as_json(change), lines, as_json=as_json)


def show(
    ctx: typer.Context, user: UserId, place: UsableIn = None, scope: InScope = "person", as_json: AsJson = False
) -> None:
    """List a member's facts, each with its id, date and place."""
    profile = with_memory(ctx, lambda memory: memory.show(owner(scope, user), place=place))
    terminal.report(
        privmem.as_json(profile) | {"summary": profile.summary}, views.profile_lines(profile), as_json=as_json
    )


def edit(
    ctx: typer.Context,
    user: UserId,
    fact: FactId,
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="The new wording, or - for standard input.")
    ] = None,
    place: Annotated[str | None, typer.Option(help=f"Move it: {PLACES}.")] = None,
    confirm_sensitive: Annotated[
        bool, typer.Option("--confirm-sensitive", help="The member wants this sensitive fact used outside DMs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Reword or move a fact. Nothing of the old wording is kept."""
    wording = text and text_of(text)
    change = with_memory(
        ctx,
        lambda memory: memory.edit(user, fact, wording, place=place, confirm_sensitive=confirm_sensitive),
        local_models=bool(wording),
    )
    _report(change, added="Now", removed="Before", as_json=as_json)


def forget(
    ctx: typer.Context,
    user: UserId,
    facts: Annotated[list[str] | None, typer.Argument(metavar="FACT...", help="Ids from `privmem show`.")] = None,
    place: Annotated[str | None, typer.Option(help="Every fact that is kept for exactly this place.")] = None,
    topic: Annotated[str | None, typer.Option(help="The facts about this topic, which are shown first.")] = None,
    scope: InScope = "person",
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Destroy facts for good: by id, by place or by topic."""
    if bool(facts) + (place is not None) + (topic is not None) != 1:
        raise Fault(Status.USAGE, "Say what to forget in one way: the facts' ids, --place or --topic.")
    whose = owner(scope, user)
    if place is not None:
        terminal.confirm("Destroy every fact of theirs in that place?", yes=yes)
        change = with_memory(ctx, lambda memory: memory.forget_place(whose, place))
    else:
        chosen = facts or _confirmed_matches(ctx, whose, topic or "", yes=yes)
        change = with_memory(ctx, lambda memory: memory.forget(whose, *chosen, topic=topic))
    _report(change, removed="Forgotten", as_json=as_json)


def _confirmed_matches(ctx: typer.Context, whose: User, topic: str, *, yes: bool) -> list[str]:
    matches = with_memory(
        ctx, lambda memory: memory.search_own(whose, topic, limit=MAX_TOPIC_MATCHES, match="topic"), local_models=True
    )
    if not matches:
        raise Fault(Status.REFUSED, "No fact is about that topic; try other words, or an id from `privmem show`.")
    if not yes:
        ids = [fact.id for fact in matches]
        preview = with_memory(ctx, lambda memory: memory.forget(whose, *ids, topic=topic, dry_run=True))
        terminal.note(*views.change_lines(preview, removed="To be forgotten"))
    terminal.confirm(f"Destroy {terminal.counted(len(matches), 'fact')}?", yes=yes)
    return [fact.id for fact in matches]


def settle(
    ctx: typer.Context,
    user: UserId,
    fact: FactId,
    still_true: Annotated[Literal["yes", "no"], typer.Argument(metavar="yes|no", help="Whether it is still true.")],
    scope: InScope = "person",
    as_json: AsJson = False,
) -> None:
    """Say whether a doubtful fact is still true."""
    change = with_memory(ctx, lambda memory: memory.settle(owner(scope, user), fact, still_true=still_true == "yes"))
    _report(change, as_json=as_json)


def undo(
    ctx: typer.Context,
    user: UserId,
    change: Annotated[str | None, typer.Argument(metavar="CHANGE", help="Its id; by default the latest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Revert a save or an import."""
    undone = with_memory(ctx, lambda memory: memory.undo(user, change))
    _report(undone, added="Brought back", removed="Taken out", as_json=as_json)


def bring_back(ctx: typer.Context, user: UserId, fact: FactId, as_json: AsJson = False) -> None:
    """Restore a fact that was recently replaced."""
    _report(with_memory(ctx, lambda memory: memory.restore(user, fact)), added="Brought back", as_json=as_json)


def search(
    ctx: typer.Context,
    user: UserId,
    query: Annotated[str, typer.Argument(metavar="QUERY", help="What to look for.")],
    place: UsableIn = None,
    kind: Annotated[Kind | None, typer.Option(help="Only this kind of fact.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most facts to list.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Find a member's facts, best match first."""
    if place is None:
        found = with_memory(
            ctx, lambda memory: memory.search_own(user, query, limit=limit, kind=kind), local_models=True
        )
    else:
        usable = with_memory(
            ctx,
            lambda memory: memory.search(user, query, place=place, limit=memory.policy.limits.facts),
            local_models=True,
        )
        found = [fact for fact in usable if kind in (None, fact.kind)][:limit]
    lines = views.fact_lines(found) or ["No fact matches."]
    terminal.report({"facts": list(map(privmem.as_json, found))}, lines, as_json=as_json)


def context(
    ctx: typer.Context,
    users: Annotated[list[str], typer.Argument(metavar="USER...", help="The members in the conversation.")],
    place: Annotated[str, typer.Option(help="Where the bot is speaking: a server's id, or dm.")],
    channel: Annotated[str | None, typer.Option(help="Include this channel's shared memory.")] = None,
    query: Annotated[str | None, typer.Option(help="The message being answered, to rank the facts by.")] = None,
    max_chars: Annotated[int | None, typer.Option(min=0, help="The block's budget; about 2,000 by default.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the block that a bot would put in its prompt."""
    block = with_memory(
        ctx,
        lambda memory: memory.context(users, place=place, channel=channel, query=query, max_chars=max_chars),
        local_models=bool(query),
    )
    terminal.report({"context": block}, block.splitlines(), as_json=as_json)


def _report(change: Change, *, as_json: bool, added: str = "Added", removed: str = "Replaced") -> None:
    terminal.report(privmem.as_json(change), views.change_lines(change, added=added, removed=removed), as_json=as_json)
