"""Reading one's own memory: the pages of `/memory show`, what the bot sees, replaced facts, and search."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

from privmem import KINDS, Fact, Kind, Profile
from privmem.bot.handlers.asking import asking, settle_own
from privmem.bot.handlers.forgetting import forget_facts
from privmem.bot.handlers.suggesting import fact_labels, named_place
from privmem.bot.layout import fact_chars, fact_lines, heading, marks, new_facts, page_of, section, side_effects
from privmem.bot.reply import DONE, Button, Control, Menu, Reply
from privmem.bot.text import chip, code_block, escaped
from privmem.bot.turn import Turn


async def show(turn: Turn, *, page: int = 0) -> Reply:
    profile = await turn.memory.show(turn.user)
    facts = [fact for kind in KINDS for fact in reversed(profile.facts) if fact.kind == kind]
    shown = page_of(turn, facts, page, show, fact_chars)
    lines = [turn.say("show-paused")] if profile.paused else []
    if not facts:
        lines.append(turn.say("show-empty"))
    elif shown.items[0] is facts[0]:
        lines += _stand_in_name(turn, profile)
    controls: list[Control] = [*shown.buttons, Button(turn.say("button-context"), partial(_as_the_bot_sees, page=page))]
    if profile.retired:
        controls.append(Button(turn.say("button-retired", count=len(profile.retired)), _retired))
    if profile.doubtful:
        controls.append(Button(turn.say("button-doubtful", count=len(profile.doubtful)), _review))
    if any(fact in profile.hidden for fact in shown.items):
        lines.append(turn.say("show-hidden"))
    footer = " · ".join(filter(None, (turn.say("fact-count", count=len(facts)), shown.footer))) if facts else None
    return Reply(turn.say("show-title"), lines + _by_kind(turn, shown.items, marks(profile)), controls, footer=footer)


async def search(turn: Turn, query: str, kind: Kind | None, place: str | None, *, page: int = 0) -> Reply:
    wanted = None if place is None else await named_place(turn, place)
    found = await turn.memory.search_own(turn.user, query, limit=turn.memory.policy.limits.facts, kind=kind)
    facts = [fact for fact in found if wanted in (None, fact.place)]
    if not facts:
        return Reply(turn.say("search-none-title"), [turn.say("search-none")])
    shown = page_of(turn, facts, page, partial(search, query=query, kind=kind, place=place), fact_chars)
    lines = [line for fact in shown.items for line in fact_lines(turn, fact)]
    return Reply(turn.say("search-title", count=len(facts)), lines, shown.buttons, footer=shown.footer)


def _stand_in_name(turn: Turn, profile: Profile) -> list[str]:
    if not profile.display_name or any(fact.kind == "name" for fact in profile.facts):
        return []
    return [*heading(turn.say("kind-name")), f"• {escaped(profile.display_name)} {chip(turn.say('show-discord-name'))}"]


def _by_kind(turn: Turn, facts: Sequence[Fact], marked: Mapping[str, str]) -> list[str]:
    lines = []
    for kind, same in groupby(facts, key=lambda fact: fact.kind):
        lines += heading(turn.say(f"kind-{kind}"))
        lines += [line for fact in same for line in fact_lines(turn, fact, mark=marked.get(fact.id))]
    return lines


async def _review(turn: Turn) -> Reply:
    doubtful = (await turn.memory.show(turn.user)).doubtful
    if not doubtful:
        return await show(turn)
    return asking(
        turn, Reply(turn.say("doubt-title"), [], [Button(turn.say("button-back"), show)]), doubtful, settle_own
    )


async def _as_the_bot_sees(turn: Turn, *, page: int) -> Reply:
    block = await turn.memory.context([turn.user], place=turn.place, channel=turn.interaction.channel_id)
    lines = [turn.promise("context-intro"), code_block(block)] if block else [turn.say("context-empty")]
    return Reply(turn.say("button-context"), lines, [Button(turn.say("button-back"), partial(show, page=page))])


async def _retired(turn: Turn, *, page: int = 0) -> Reply:
    retired = (await turn.memory.show(turn.user)).retired
    if not retired:
        return await show(turn)
    shown = page_of(turn, retired, page, _retired, fact_chars)
    labels = fact_labels(turn, shown.items)
    lines = [turn.say("retired-intro", days=turn.memory.policy.retention.retired_days), ""]
    lines += [line for fact in shown.items for line in fact_lines(turn, fact)]
    controls: list[Control] = [
        *shown.buttons,
        Menu(turn.say("menu-restore"), labels, _restore),
        Menu(turn.say("menu-forget-now"), labels, _forget_retired),
        Button(turn.say("button-back"), show),
    ]
    return Reply(turn.say("retired-title"), lines, controls, footer=shown.footer)


async def _restore(turn: Turn) -> Reply:
    change = await turn.memory.restore(turn.user, turn.chosen[0])
    lines = section(turn, "undo-back", new_facts(change) + change.known) + side_effects(turn, change)
    return Reply(turn.say("restored-title"), lines, [Button(turn.say("button-back"), show)], DONE)


async def _forget_retired(turn: Turn) -> Reply:
    return await forget_facts(turn, turn.chosen)
