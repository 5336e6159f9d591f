"""What may follow a change to a member's own or a shared record: Undo, and the questions that it leaves open."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs

from privmem import Change, Fact
from privmem.bot.layout import excerpt, heading, new_facts, sections, side_effects
from privmem.bot.reply import DONE, GREEN, RED, Control, Handler, Reply
from privmem.bot.turn import Turn


def saved_title(turn: Turn, change: Change) -> str:
    return turn.say("save-updated" if change.removed else "save-saved" if change.added else "save-known")


def edited(turn: Turn, change: Change, old_ids: Sequence[str], where_used: str) -> Reply:
    """The old wording is destroyed, so the reply does not repeat it."""
    others = structs.replace(change, removed=[fact for fact in change.removed if fact.id not in old_ids])
    lines = sections(turn, {"edit-now": new_facts(change) + change.known} | side_effects(others))
    reply = _offering_older(turn, Reply(turn.say("save-updated"), [where_used, *lines], colour=DONE), change)
    return asking(turn, reply, change.doubtful)


async def forget_facts(turn: Turn, fact_ids: Sequence[str], topic: str | None = None) -> Reply:
    """A member's own facts are only counted, since Discord would keep a copy. Anyone could read the shared ones."""
    change = await turn.memory.forget(turn.subject, *fact_ids, topic=topic)
    if turn.scope:
        lines = sections(turn, {f"choice-{turn.scope}": change.removed})
    else:
        lines = [turn.say("forgot-body", count=len(change.removed)), *sections(turn, {"forget-kept": change.kept})]
    return _offering_older(turn, Reply(turn.say("forgot-title"), lines, colour=DONE), change)


def undo_button(turn: Turn, change: Change) -> list[Control]:
    change_id = change.id  # So that the button holds no fact.

    async def undo(turn: Turn) -> Reply:
        step = await turn.memory.undo(turn.subject, change_id)
        return undone(turn, step.removed, step.added)

    return [turn.button("button-undo", undo)] if change.undoable else []


def undone(turn: Turn, removed: Sequence[Fact], back: Sequence[Fact]) -> Reply:
    return Reply(turn.say("undo-title"), sections(turn, {"undo-removed": removed, "undo-back": back}), colour=DONE)


def asking(turn: Turn, reply: Reply, doubtful: Sequence[Fact], answered: Sequence[str] = ()) -> Reply:
    """The reply with "Is this still true?" under it. Each answer brings the next, and the reply's own buttons stay."""
    if not doubtful:
        return replace(reply, lines=[*reply.lines, *answered])
    fact = doubtful[0]
    line = excerpt(turn, fact, placed=fact.place != turn.place)

    async def answer(turn: Turn, *, still_true: bool) -> Reply:
        await turn.memory.settle(turn.subject, fact.id, still_true=still_true)
        outcome = heading(turn.say("change-kept" if still_true else "doubt-retired"))
        return asking(turn, replace(reply, then=()), doubtful[1:], [*outcome, line])

    yes = turn.button("button-still-true", partial(answer, still_true=True), GREEN)
    no = turn.button("button-not-true", partial(answer, still_true=False), RED)
    lines = [*reply.lines, *answered, *heading(turn.say("doubt-question")), line]
    return replace(reply, lines=lines, controls=[yes, no, *reply.controls])


def review_button(turn: Turn, doubtful: Sequence[Fact], back: Handler) -> list[Control]:
    """Opens all the questions that are still unanswered."""

    async def review(turn: Turn) -> Reply:
        if not (left := (await turn.memory.show(turn.subject)).doubtful):
            return await back(turn)
        return asking(turn, Reply(turn.say("doubt-title"), [], [turn.button("button-back", back)]), left)

    return [turn.button("button-doubtful", review, count=len(doubtful))] if doubtful else []


def _offering_older(turn: Turn, reply: Reply, change: Change) -> Reply:
    """What a forgotten fact had replaced may have been true all along, so it goes only if the member says so."""
    if not change.older:
        return reply
    kept_for = turn.say("forget-older-kept", days=turn.memory.policy.retention.retired_days)
    lines = [*reply.lines, *sections(turn, {"forget-older": change.older}), kept_for]
    button = turn.button("button-forget-older", partial(forget_facts, fact_ids=[f.id for f in change.older]), RED)
    return replace(reply, lines=lines, controls=[*reply.controls, button])
