"""Saving and editing, with the buttons that follow: Undo and Use everywhere."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Literal

from msgspec import structs

from privmem import DM, EVERYWHERE, Change, Fact, Place, Refused
from privmem.bot.handlers.asking import asking, settle_own
from privmem.bot.handlers.forgetting import offering_older
from privmem.bot.handlers.settings import questions_after
from privmem.bot.handlers.suggesting import with_named_fact
from privmem.bot.layout import cancelled, change_lines, excerpt, heading, new_facts, question, section, side_effects
from privmem.bot.reply import DONE, Button, Control, Handler, Reply
from privmem.bot.text import escaped
from privmem.bot.turn import Turn, Where

Expiry = Literal["hour", "day", "week", "month", "year"]

_HOURS: dict[Expiry, int] = {"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24}
FACTS_IN_BRIEF = 5
BRIEF_CHARS = 60


async def save(turn: Turn, text: str, where: Where | None, expires: Expiry | None) -> Reply:
    place = turn.resolve(where) if where else await _default_place(turn)
    lifetime = timedelta(hours=_HOURS[expires]) if expires else None
    change = await turn.memory.save(turn.user, text, place=place, expires=lifetime)
    places = {fact.place for fact in (*change.added, *change.known, *change.removed, *change.hidden)}
    lines = [_where_used(turn, change), *change_lines(turn, change, placed=len(places) > 1)]
    if not change.doubtful:  # The answer may change it.
        lines += _in_brief(turn, change.known_here)
    lines += turn.no_chat_note
    if change.first_save:
        turn.controls.drop_recordless(turn.user)
        lines += ["", turn.say("save-welcome")]
    narrow = [fact for fact in new_facts(change) if fact.place != EVERYWHERE]
    sensitive = any(fact.sensitive for fact in narrow)
    controls = _after_save(turn, undo_button(turn, change), [fact.id for fact in narrow], sensitive=sensitive)
    then = await questions_after(turn, change)
    return asking(turn, Reply(saved_title(turn, change), lines, controls, DONE, then=then), change.doubtful, settle_own)


def saved_title(turn: Turn, change: Change) -> str:
    return turn.say("save-updated" if change.removed else "save-saved" if change.added else "save-known")


def undo_button(turn: Turn, change: Change) -> list[Control]:
    return [Button(turn.say("button-undo"), partial(_undo, change_id=change.id))] if change.undoable else []


def undone(turn: Turn, change: Change, *, placed: bool = True) -> Reply:
    removed = section(turn, "undo-removed", change.removed, placed=placed)
    back = section(turn, "undo-back", change.added, placed=placed)
    return Reply(turn.say("undo-title"), removed + back, colour=DONE)


async def edit(turn: Turn, fact: str, text: str | None, where: Where | None) -> Reply:
    return await with_named_fact(turn, fact, partial(_edit, turn, text=text, where=where))


async def _edit(turn: Turn, fact_id: str, text: str | None, where: Where | None, *, confirmed: bool = False) -> Reply:
    place = turn.resolve(where) if where else None
    try:
        change = await turn.memory.edit(turn.user, fact_id, text, place=place, confirm_sensitive=confirmed)
    except Refused as refusal:
        if refusal.code != "error-sensitive-place" or place is None:
            raise
        return await _warning(turn, place, partial(_edit, fact_id=fact_id, text=text, where=where, confirmed=True))
    return await _edited(turn, change, [fact_id])


def edited(turn: Turn, change: Change, old_ids: Sequence[str], use: str, *, placed: bool = True) -> Reply:
    """The old wording is destroyed, so the reply does not repeat it."""
    others = structs.replace(change, removed=[fact for fact in change.removed if fact.id not in old_ids])
    now = section(turn, "edit-now", new_facts(change) + change.known, placed=placed)
    return Reply(turn.say("save-updated"), [use, *now, *side_effects(turn, others, placed=placed)], colour=DONE)


async def _default_place(turn: Turn) -> Place:
    chosen = (await turn.memory.settings(turn.user)).default_place
    return turn.place if chosen is None else chosen


async def _undo(turn: Turn, change_id: str) -> Reply:
    return undone(turn, await turn.memory.undo(turn.user, change_id))


def _after_save(turn: Turn, undo: list[Control], narrow_ids: Sequence[str], *, sensitive: bool) -> list[Control]:
    async def widen(turn: Turn) -> Reply:
        change = await turn.memory.move(turn.user, *narrow_ids, place=EVERYWHERE, confirm_sensitive=sensitive)
        return await _edited(turn, change, narrow_ids)

    async def warn(turn: Turn) -> Reply:
        return await _warning(turn, EVERYWHERE, widen, partial(cancelled, controls=controls))

    controls = [*undo, Button(turn.say("button-everywhere"), warn if sensitive else widen)] if narrow_ids else undo
    return controls


async def _warning(turn: Turn, place: Place, go_ahead: Handler, go_back: Handler = cancelled) -> Reply:
    body = turn.say("sensitive-body", place=escaped(turn.place_name(place)))
    return question(turn, turn.say("sensitive-title"), [body], turn.say("button-use-anyway"), go_ahead, no=go_back)


async def _edited(turn: Turn, change: Change, old_ids: Sequence[str]) -> Reply:
    paused = (await turn.memory.settings(turn.user)).paused  # A fact can be moved meanwhile, but is used nowhere.
    reply = edited(turn, change, old_ids, turn.say("settings-paused") if paused else _where_used(turn, change))
    return asking(turn, offering_older(turn, reply, change), change.doubtful, settle_own)


def _where_used(turn: Turn, change: Change) -> str:
    facts = new_facts(change) + change.known
    open_places = [fact.place for fact in facts if not (change.confined and fact.place == DM)]
    if not open_places:
        return turn.promise("used-confined") if change.confined else ""
    place = open_places[0]
    lines = [
        turn.promise(f"used-{place}")
        if place in (DM, EVERYWHERE)
        else turn.promise("used-in", place=escaped(turn.place_name(place)))
    ]
    return " ".join([*lines, turn.say("used-partly-confined")] if change.confined else lines)


def _in_brief(turn: Turn, facts: Sequence[Fact]) -> list[str]:
    if not facts:
        return []
    lines = [excerpt(turn, fact, BRIEF_CHARS, placed=False) for fact in reversed(facts[-FACTS_IN_BRIEF:])]
    more = [turn.say("brief-more", count=len(facts) - len(lines))] if len(facts) > len(lines) else []
    return [*heading(turn.say("brief-heading")), *lines, *more]
