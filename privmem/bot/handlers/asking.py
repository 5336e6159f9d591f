"""Asking whether doubtful facts are still true, one at a time, under the reply that raised the doubt."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

import discord

from privmem import Change, Fact
from privmem.bot.layout import excerpt, heading
from privmem.bot.reply import Button, Reply
from privmem.bot.turn import Turn

Settle = Callable[[Turn, str, bool], Awaitable[Change]]
"""Takes the fact's id, and whether it is still true."""


async def settle_own(turn: Turn, fact_id: str, still_true: bool) -> Change:
    return await turn.memory.settle(turn.user, fact_id, still_true=still_true)


def asking(turn: Turn, reply: Reply, doubtful: Sequence[Fact], settle: Settle, answered: Sequence[str] = ()) -> Reply:
    """The reply with the first question under it. Each answer brings the next, and the reply's own buttons stay."""
    if not doubtful:
        return replace(reply, lines=[*reply.lines, *answered])
    fact = doubtful[0]

    async def answer(turn: Turn, *, still_true: bool) -> Reply:
        await settle(turn, fact.id, still_true)
        outcome = heading(turn.say("change-kept" if still_true else "doubt-retired"))
        return asking(turn, replace(reply, then=()), doubtful[1:], settle, [*outcome, _line(turn, fact)])

    buttons = [
        Button(turn.say("button-still-true"), partial(answer, still_true=True), discord.ButtonStyle.success),
        Button(turn.say("button-not-true"), partial(answer, still_true=False), discord.ButtonStyle.danger),
    ]
    lines = [*reply.lines, *answered, *heading(turn.say("doubt-question")), _line(turn, fact)]
    return replace(reply, lines=lines, controls=[*buttons, *reply.controls])


def _line(turn: Turn, fact: Fact) -> str:
    return excerpt(turn, fact, placed=fact.place != turn.place)
