"""`/memory forget`: one fact at once, and a topic or a place after a preview."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import discord

from privmem import Change, Fact, Place, Refused
from privmem.bot.handlers.suggesting import fact_labels, named_place, with_named_fact
from privmem.bot.layout import PAGE_CHARS, fact_chars, fact_lines, listing, page_starts, question, section
from privmem.bot.reply import DONE, Button, Control, Menu, Reply
from privmem.bot.text import escaped
from privmem.bot.turn import Turn

MATCHES_CHARS = 4400
"""The rest of a preview is for the parts that stay."""

ForgetFacts = Callable[[Turn, Sequence[str]], Awaitable[Reply]]


async def forget(turn: Turn, fact: str | None, topic: str | None, place: str | None) -> Reply:
    match fact, topic, place:
        case str(), None, None:
            return await with_named_fact(turn, fact, lambda named: forget_facts(turn, [named]))
        case None, str(), _:
            return await _preview_topic(turn, _Topic(topic, None if place is None else await named_place(turn, place)))
        case None, None, str():
            return await _preview_place(turn, await named_place(turn, place))
    raise Refused("refusal-forget-what")


async def forget_facts(turn: Turn, fact_ids: Sequence[str], topic: str | None = None) -> Reply:
    """The reply only counts what went: Discord would keep a copy of any text that was repeated in it."""
    change = await turn.memory.forget(turn.user, *fact_ids, topic=topic)
    lines = [turn.say("forgot-body", count=len(change.removed)), *section(turn, "forget-kept", change.kept)]
    return offering_older(turn, Reply(turn.say("forgot-title"), lines, colour=DONE), change)


def offering_older(turn: Turn, reply: Reply, change: Change, forget_them: ForgetFacts = forget_facts) -> Reply:
    """What a forgotten fact had replaced may have been true all along, so it goes only if the member says so."""
    if not change.older:
        return reply
    days = turn.memory.policy.retention.retired_days
    lines = [*reply.lines, *section(turn, "forget-older", change.older), turn.say("forget-older-kept", days=days)]
    ids = [fact.id for fact in change.older]
    button = Button(turn.say("button-forget-older"), lambda turn: forget_them(turn, ids), discord.ButtonStyle.danger)
    return replace(reply, lines=lines, controls=[*reply.controls, button])


@dataclass(frozen=True, repr=False)
class _Topic:
    words: str
    place: Place | None
    offered: frozenset[str] = frozenset()
    """The ids that a preview has listed. Any that are left, the member chose to keep."""

    async def matches(self, turn: Turn) -> list[Fact]:
        limit = 2 * turn.memory.policy.limits.facts
        found = await turn.memory.search_own(turn.user, self.words, limit=limit, match="topic")
        return [fact for fact in found if self.place in (None, fact.place) and fact.id not in self.offered]


async def _preview_topic(turn: Turn, topic: _Topic) -> Reply:
    """As many matches as can be shown whole."""
    facts = await topic.matches(turn)
    if not facts:
        return Reply(turn.say("search-none-title"), [turn.say("search-none")])
    end = [*page_starts(map(fact_chars, facts), MATCHES_CHARS), len(facts)][1]
    fact_ids = [fact.id for fact in facts[:end]]
    return await _offer(turn, replace(topic, offered=topic.offered.union(fact_ids)), fact_ids, len(facts) - end)


async def _offer(turn: Turn, topic: _Topic, fact_ids: Sequence[str], unshown: int) -> Reply:
    """Exactly the facts that are listed get forgotten, less the parts of them that are shown to stay."""
    change = await turn.memory.forget(turn.user, *fact_ids, topic=topic.words, dry_run=True)
    facts = change.removed
    lines = [*(line for fact in facts for line in fact_lines(turn, fact)), *section(turn, "forget-kept", change.kept)]
    lines += ["", turn.say("forget-final"), *([turn.say("forget-more", count=unshown)] if unshown else [])]
    narrow = Menu(
        turn.say("menu-only-some"),
        fact_labels(turn, facts),
        lambda turn: _offer(turn, topic, turn.chosen, unshown),
        several=True,
    )
    go_ahead = partial(_forget_matches, topic=topic, fact_ids=fact_ids, unshown=unshown)
    others: list[Control] = [narrow] if facts[1:] else []
    others += [_further_matches(turn, topic)] if unshown else []
    title = turn.say("forget-these", count=len(facts))
    return question(turn, title, lines, turn.say("button-forget"), go_ahead, *others)


async def _forget_matches(turn: Turn, topic: _Topic, fact_ids: Sequence[str], unshown: int) -> Reply:
    reply = await forget_facts(turn, fact_ids, topic.words)
    # Counted again, since a fact takes its older wordings with it.
    if not (unshown and (left := await topic.matches(turn))):
        return reply
    lines = [*reply.lines, "", turn.say("forget-more", count=len(left))]
    return replace(reply, lines=lines, controls=[*reply.controls, _further_matches(turn, topic)])


def _further_matches(turn: Turn, topic: _Topic) -> Button:
    return Button(turn.say("button-further-matches"), partial(_preview_topic, topic=topic))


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
