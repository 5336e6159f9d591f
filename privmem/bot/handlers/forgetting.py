"""`/memory forget`: one fact at once, and a topic or a place after a preview."""

from collections.abc import Sequence
from functools import partial

from privmem import Fact, Place, Refused
from privmem.bot.handlers.suggesting import fact_labels, named_place
from privmem.bot.layout import ITEMS_PER_PAGE, PAGE_CHARS, excerpt, listing, question
from privmem.bot.reply import DONE, Menu, Reply
from privmem.bot.text import escaped
from privmem.bot.turn import Turn

MATCH_CHARS = 120


async def forget(turn: Turn, fact_id: str | None, topic: str | None, place: str | None) -> Reply:
    match fact_id, topic, place:
        case str(), None, None:
            return await forget_facts(turn, [fact_id])
        case None, str(), _:
            return await _preview_topic(turn, topic, None if place is None else named_place(turn, place))
        case None, None, str():
            return await _preview_place(turn, named_place(turn, place))
    raise Refused("refusal-forget-what")


async def forget_facts(turn: Turn, fact_ids: Sequence[str]) -> Reply:
    return forgotten(turn, (await turn.memory.forget(turn.user, *fact_ids)).removed)


def forgotten(turn: Turn, facts: Sequence[Fact]) -> Reply:
    """It only counts them: Discord would keep a copy of any text that was repeated here."""
    return Reply(turn.say("forgot-title"), [turn.say("forgot-body", count=len(facts))], colour=DONE)


async def _preview_topic(turn: Turn, topic: str, place: Place | None) -> Reply:
    found = await turn.memory.search_own(turn.user, topic, limit=turn.memory.policy.limits.facts, match="topic")
    facts = [fact for fact in found if place in (None, fact.place)]
    if not facts:
        return Reply(turn.say("search-none-title"), [turn.say("search-none")])
    return _offer(turn, facts[:ITEMS_PER_PAGE], unshown=len(facts[ITEMS_PER_PAGE:]))


def _offer(turn: Turn, facts: Sequence[Fact], *, unshown: int = 0) -> Reply:
    """Exactly the facts that are listed get forgotten."""
    lines = [*(excerpt(turn, fact, MATCH_CHARS) for fact in facts), "", turn.say("forget-final")]
    if unshown:
        lines.append(turn.say("forget-more", count=unshown))
    narrow = [Menu(turn.say("menu-only-some"), fact_labels(turn, facts), _narrow, several=True)] if facts[1:] else []
    go_ahead = partial(forget_facts, fact_ids=[fact.id for fact in facts])
    title = turn.say("forget-these", count=len(facts))
    return question(turn, title, lines, turn.say("button-forget"), go_ahead, *narrow)


async def _narrow(turn: Turn) -> Reply:
    chosen = set(turn.chosen)
    facts = [fact for fact in (await turn.memory.show(turn.user)).facts if fact.id in chosen]
    if not facts:
        raise Refused("error-unknown-fact")
    return _offer(turn, facts)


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
