"""`/memory save` and `/memory edit`."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Literal

from privmem import DM, EVERYWHERE, Change, Fact, Place, Refused
from privmem.bot.handlers.changes import asking, edited, saved_title, undo_button
from privmem.bot.handlers.naming import with_named_fact
from privmem.bot.handlers.settings import questions_after, welcome
from privmem.bot.layout import cancelled, change_parts, excerpt, heading, new_facts, question, sections
from privmem.bot.reply import DONE, Control, Handler, Reply
from privmem.bot.text import escaped
from privmem.bot.turn import Turn, Where

Expiry = Literal["hour", "day", "week", "month", "year"]

_HOURS: dict[Expiry, int] = {"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24}
FACTS_IN_BRIEF = 5
BRIEF_CHARS = 60


async def save(turn: Turn, preference: str, where: Where | None = None, expires: Expiry | None = None) -> Reply:
    place = turn.resolve(where) if where else (await turn.memory.settings(turn.user)).default_place
    lifetime = timedelta(hours=_HOURS[expires]) if expires else None
    change = await turn.memory.save(
        turn.user, preference, place=turn.place if place is None else place, expires=lifetime
    )
    places = {fact.place for fact in (*change.added, *change.known, *change.removed, *change.hidden)}
    lines = [_where_used(turn, change), *sections(turn, change_parts(change), placed=len(places) > 1)]
    if not change.doubtful:  # The answer may change it.
        lines += _in_brief(turn, change.known_here)
    lines += turn.no_chat_note
    lines += welcome(turn) if change.first_save else []
    reply = Reply(saved_title(turn, change), lines, _buttons(turn, change), DONE)
    reply.then = await questions_after(turn, change)
    return asking(turn, reply, change.doubtful)


async def edit(turn: Turn, fact: str, text: str | None = None, where: Where | None = None) -> Reply:
    place = turn.resolve(where) if where else None

    async def apply(turn: Turn, fact_id: str, *, confirmed: bool = False) -> Reply:
        try:
            change = await turn.memory.edit(turn.user, fact_id, text, place=place, confirm_sensitive=confirmed)
        except Refused as refusal:
            if refusal.code != "error-sensitive-place" or place is None:
                raise
            return _warning(turn, place, partial(apply, fact_id=fact_id, confirmed=True))
        return await _edited(turn, change, [fact_id])

    return await with_named_fact(turn, fact, partial(apply, turn))


def _buttons(turn: Turn, change: Change) -> list[Control]:
    """Undo, and Use everywhere."""
    narrow = [fact for fact in new_facts(change) if fact.place != EVERYWHERE]
    ids, sensitive = [fact.id for fact in narrow], any(fact.sensitive for fact in narrow)

    async def widen(turn: Turn) -> Reply:
        moved = await turn.memory.move(turn.user, *ids, place=EVERYWHERE, confirm_sensitive=sensitive)
        return await _edited(turn, moved, ids)

    async def warn(turn: Turn) -> Reply:
        return _warning(turn, EVERYWHERE, widen, partial(cancelled, controls=buttons))

    buttons = undo_button(turn, change)
    buttons += [turn.button("button-everywhere", warn if sensitive else widen)] if ids else []
    return buttons


def _warning(turn: Turn, place: Place, go_ahead: Handler, go_back: Handler = cancelled) -> Reply:
    body = turn.say("sensitive-body", place=escaped(turn.place_name(place)))
    return question(turn, turn.say("sensitive-title"), [body], "button-use-anyway", go_ahead, no=go_back)


async def _edited(turn: Turn, change: Change, old_ids: Sequence[str]) -> Reply:
    paused = (await turn.memory.settings(turn.user)).paused  # A fact can be moved meanwhile, but is used nowhere.
    return edited(turn, change, old_ids, turn.say("settings-paused") if paused else _where_used(turn, change))


def _where_used(turn: Turn, change: Change) -> str:
    facts = new_facts(change) + change.known
    open_places = [fact.place for fact in facts if not (change.confined and fact.place == DM)]
    if not open_places:
        return turn.promise("used-confined") if change.confined else ""
    place = open_places[0]
    message_id = f"used-{place}" if place in (DM, EVERYWHERE) else "used-in"
    used = turn.promise(message_id, place=escaped(turn.place_name(place)))
    return f"{used} {turn.say('used-partly-confined')}" if change.confined else used


def _in_brief(turn: Turn, facts: Sequence[Fact]) -> list[str]:
    if not facts:
        return []
    lines = [excerpt(turn, fact, BRIEF_CHARS, placed=False) for fact in reversed(facts[-FACTS_IN_BRIEF:])]
    more = [turn.say("brief-more", count=len(facts) - len(lines))] if len(facts) > len(lines) else []
    return [*heading(turn.say("brief-heading")), *lines, *more]
