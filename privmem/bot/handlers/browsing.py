"""Reading one's own memory: the pages of `/memory show`, what the bot sees, replaced facts, and search."""

from functools import partial

from privmem import KINDS, Kind, Profile
from privmem.bot.handlers.changes import forget_facts, review_button
from privmem.bot.handlers.naming import fact_labels, named_place
from privmem.bot.layout import heading, marks, new_facts, on_page, page_of, sections, side_effects
from privmem.bot.reply import DONE, Control, Menu, Reply
from privmem.bot.text import chip, code_block, escaped
from privmem.bot.turn import Turn


async def show(turn: Turn) -> Reply:
    profile = await turn.memory.show(turn.user)
    titles = {kind: turn.say(f"kind-{kind}") for kind in KINDS}
    rows = [(titles[kind], fact) for kind in KINDS for fact in reversed(profile.facts) if fact.kind == kind]
    page = page_of(turn, rows, show, marks(profile))
    lines = [turn.say("show-paused")] if profile.paused else []
    if any(fact in profile.hidden for fact in page.facts):
        lines.append(turn.say("show-hidden"))
    if not rows:
        lines.append(turn.say("show-empty"))
    elif page.facts[0] is rows[0][1]:
        lines += _discord_name(turn, profile)
    controls = [*page.buttons, turn.button("button-context", on_page(turn.page, _as_the_bot_sees))]
    if profile.retired:
        controls.append(turn.button("button-retired", _retired, count=len(profile.retired)))
    controls += review_button(turn, profile.doubtful, show)
    footer = " · ".join(filter(None, (turn.say("fact-count", count=len(rows)), page.footer))) if rows else None
    return Reply(turn.say("show-title"), lines + page.lines, controls, footer=footer)


async def search(turn: Turn, query: str, kind: Kind | None = None, place: str | None = None) -> Reply:
    wanted = None if place is None else await named_place(turn, place)
    found = await turn.memory.search_own(turn.user, query, limit=turn.memory.policy.limits.facts, kind=kind)
    rows = [("", fact) for fact in found if wanted in (None, fact.place)]
    if not rows:
        return Reply(turn.say("search-none-title"), [turn.say("search-none")])
    page = page_of(turn, rows, partial(search, query=query, kind=kind, place=place), {})
    return Reply(turn.say("search-title", count=len(rows)), page.lines, page.buttons, footer=page.footer)


def _discord_name(turn: Turn, profile: Profile) -> list[str]:
    if not profile.display_name or any(fact.kind == "name" for fact in profile.facts):
        return []
    return [*heading(turn.say("kind-name")), f"• {escaped(profile.display_name)} {chip(turn.say('show-discord-name'))}"]


async def _as_the_bot_sees(turn: Turn) -> Reply:
    block = await turn.memory.context([turn.user], place=turn.place, channel=turn.interaction.channel_id)
    lines = [turn.promise("context-intro"), code_block(block)] if block else [turn.say("context-empty")]
    return Reply(turn.say("button-context"), lines, [turn.button("button-back", on_page(turn.page, show))])


async def _retired(turn: Turn) -> Reply:
    retired = (await turn.memory.show(turn.user)).retired
    if not retired:
        return await on_page(0, show)(turn)
    page = page_of(turn, [("", fact) for fact in retired], _retired, {})
    labels = fact_labels(turn, page.facts)
    lines = [turn.say("retired-intro", days=turn.memory.policy.retention.retired_days), "", *page.lines]
    controls: list[Control] = [
        *page.buttons,
        Menu(turn.say("menu-restore"), labels, _restore),
        Menu(turn.say("menu-forget-now"), labels, lambda turn: forget_facts(turn, turn.chosen)),
        turn.button("button-back", show),
    ]
    return Reply(turn.say("retired-title"), lines, controls, footer=page.footer)


async def _restore(turn: Turn) -> Reply:
    change = await turn.memory.restore(turn.user, turn.chosen[0])
    lines = sections(turn, {"undo-back": new_facts(change) + change.known} | side_effects(change))
    return Reply(turn.say("restored-title"), lines, [turn.button("button-back", show)], DONE)
