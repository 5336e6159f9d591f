"""`/knowledge`: the shared memory of the server and the channel that the command is used in, and of no other."""

from functools import partial
from typing import get_args

from privmem import Profile
from privmem.bot.handlers.changes import asking, edited, forget_facts, review_button, saved_title, undo_button
from privmem.bot.handlers.naming import fact_labels, the_one_named
from privmem.bot.layout import change_parts, marks, page_of, question, sections
from privmem.bot.reply import DONE, MAX_CHOICES, Reply
from privmem.bot.turn import SharedScope, Turn


async def save(turn: Turn, text: str, scope: SharedScope = "server") -> Reply:
    turn = turn.managing(scope)
    change = await turn.memory.save(turn.subject, text, place=turn.place)
    lines = [turn.promise(f"knowledge-used-{scope}"), *sections(turn, change_parts(change)), *turn.no_chat_note]
    return asking(turn, Reply(saved_title(turn, change), lines, undo_button(turn, change), DONE), change.doubtful)


async def show(turn: Turn, scope: SharedScope | None = None) -> Reply:
    profiles = {each: await _profile(turn.reading(each)) for each in _scopes(scope)}
    titles = {each: turn.say(f"choice-{each}") for each in profiles}
    rows = [(titles[each], fact) for each, profile in profiles.items() for fact in profile.facts]
    page = page_of(turn.reading("server"), rows, partial(show, scope=scope), marks(*profiles.values()))
    controls = page.buttons
    doubted = next((each for each, profile in profiles.items() if profile.doubtful), None)
    if doubted and turn.interaction.permissions.manage_guild:
        controls += review_button(turn.managing(doubted), profiles[doubted].doubtful, show)
    return Reply(turn.say("knowledge-title"), page.lines or [turn.say("knowledge-empty")], controls, footer=page.footer)


async def edit(turn: Turn, fact: str, text: str, scope: SharedScope | None = None) -> Reply:
    turn, fact_id = await _named(turn, fact, scope)
    change = await turn.memory.edit(turn.subject, fact_id, text)
    return edited(turn, change, [fact_id], turn.promise(f"knowledge-used-{turn.scope}"))


async def forget(turn: Turn, fact: str, scope: SharedScope | None = None) -> Reply:
    turn, fact_id = await _named(turn, fact, scope)
    return await forget_facts(turn, [fact_id])


async def clear(turn: Turn, scope: SharedScope = "server") -> Reply:
    async def go_ahead(turn: Turn) -> Reply:
        await turn.memory.erase(turn.managing(scope).subject)  # Named again, since the default is the member.
        return Reply(turn.say("knowledge-cleared"), [turn.say(f"knowledge-cleared-{scope}")], colour=DONE)

    title = turn.say(f"knowledge-clear-{scope}")
    return question(turn.managing(scope), title, [turn.say("knowledge-clear-body")], "button-clear", go_ahead)


async def suggest(turn: Turn, typed: str) -> dict[str, str]:
    chosen = turn.interaction.namespace.scope
    scopes = _scopes(chosen if chosen in get_args(SharedScope) else None)
    labels: dict[str, str] = {}
    for shared in map(turn.managing, scopes):
        facts = await shared.memory.search_own(shared.subject, typed, limit=MAX_CHOICES // len(scopes), match="typing")
        labels |= fact_labels(shared, facts)
    return labels


def _scopes(scope: SharedScope | None) -> tuple[SharedScope, ...]:
    return (scope,) if scope else get_args(SharedScope)


async def _profile(turn: Turn) -> Profile:
    return await turn.memory.show(turn.subject)


async def _named(turn: Turn, value: str, scope: SharedScope | None) -> tuple[Turn, str]:
    """A turn that manages the record which holds the fact, and the fact's id."""
    names: dict[tuple[Turn, str], tuple[str, ...]] = {}
    for shared in map(turn.managing, _scopes(scope)):
        facts = (await _profile(shared)).facts
        labels = fact_labels(shared, facts)
        names |= {(shared, fact.id): (fact.id, fact.text, labels[fact.id]) for fact in facts}
    return the_one_named(value, names, "error-unknown-fact")
