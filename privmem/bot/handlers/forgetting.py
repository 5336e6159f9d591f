"""`/memory forget`: one fact at once, and a topic or a place after a preview."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

import discord

from privmem import Change, Place, Refused
from privmem.bot.handlers.suggesting import fact_labels, named_place
from privmem.bot.layout import ITEMS_PER_PAGE, PAGE_CHARS, excerpt, listing, question, section
from privmem.bot.reply import DONE, Button, Menu, Reply
from privmem.bot.text import escaped
from privmem.bot.turn import Turn

MATCH_CHARS = 120

ForgetFacts = Callable[[Turn, Sequence[str]], Awaitable[Reply]]


async def forget(turn: Turn, fact_id: str | None, topic: str | None, place: str | None) -> Reply:
    match fact_id, topic, place:
        case str(), None, None:
            return await forget_facts(turn, [fact_id])
        case None, str(), _:
            return await _preview_topic(turn, topic, None if place is None else named_place(turn, place))
        case None, None, str():
            return await _preview_place(turn, named_place(turn, place))
    raise Refused("refusal-forget-what")


async def forget_facts(turn: Turn, fact_ids: Sequence[str], topic: str | None = None) -> Reply:
    change = await turn.memory.forget(turn.user, *fact_ids, topic=topic)
    return offering_older(turn, forgotten(turn, change), change)


def forgotten(turn: Turn, change: Change) -> Reply:
    """It only counts what went: Discord would keep a copy of any text that was repeated here."""
    lines = [turn.say("forgot-body", count=len(change.removed)), *section(turn, "forget-kept", change.kept)]
    return Reply(turn.say("forgot-title"), lines, colour=DONE)


def offering_older(turn: Turn, reply: Reply, change: Change, forget_them: ForgetFacts = forget_facts) -> Reply:
    """What a forgotten fact had replaced may have been true all along, so it goes only if the member says so."""
    if not change.older:
        return reply
    days = turn.memory.policy.retention.retired_days
    lines = [*reply.lines, *section(turn, "forget-older", change.older), turn.say("forget-older-kept", days=days)]
    ids = [fact.id for fact in change.older]
    button = Button(turn.say("button-forget-older"), lambda turn: forget_them(turn, ids), discord.ButtonStyle.danger)
    return replace(reply, lines=lines, controls=[*reply.controls, button])


async def _preview_topic(turn: Turn, topic: str, place: Place | None) -> Reply:
    found = await turn.memory.search_own(turn.user, topic, limit=2 * turn.memory.policy.limits.facts, match="topic")
    fact_ids = [fact.id for fact in found if place in (None, fact.place)]
    if not fact_ids:
        return Reply(turn.say("search-none-title"), [turn.say("search-none")])
    return await _offer(turn, topic, fact_ids[:ITEMS_PER_PAGE], unshown=len(fact_ids[ITEMS_PER_PAGE:]))


async def _offer(turn: Turn, topic: str, fact_ids: Sequence[str], *, unshown: int = 0) -> Reply:
    """Exactly the facts that are listed get forgotten, less the parts of them that are shown to stay."""
    change = await turn.memory.forget(turn.user, *fact_ids, topic=topic, dry_run=True)
    facts = change.removed
    lines = [*(excerpt(turn, fact, MATCH_CHARS) for fact in facts), *section(turn, "forget-kept", change.kept)]
    lines += ["", turn.say("forget-final"), *([turn.say("forget-more", count=unshown)] if unshown else [])]
    narrow = Menu(
        turn.say("menu-only-some"),
        fact_labels(turn, facts),
        lambda turn: _offer(turn, topic, turn.chosen),
        several=True,
    )
    go_ahead = partial(forget_facts, fact_ids=fact_ids, topic=topic)
    title = turn.say("forget-these", count=len(facts))
    return question(turn, title, lines, turn.say("button-forget"), go_ahead, *([narrow] if facts[1:] else []))


async def _preview_place(turn: Turn, place: Place) -> Reply:
    profile = await turn.memory.show(turn.user)
    facts = [fact for fact in profile.facts + profile.retired if fact.place == place]
    if not facts:
        raise Refused("refusal-unknown-place")
    lines = [turn.say("forget-place", place=escaped(turn.place_name(place))), ""]
    lines += [*listing(turn, facts, PAGE_CHARS // 2, placed=False), "", turn.say("forget-final")]
    title = turn.say("forget-these", count=len(facts))
    go_ahead = partial(forget_facts, fact_ids=[fact.id for fact in facts])
    return question(turn, title, lines, turn.say("button-forget"), go_ahead)
