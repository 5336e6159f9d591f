"""What opens from "Memory updated", and "Remember this"."""

from collections.abc import Sequence
from functools import partial

import discord

from privmem import Change, Fact, Refused
from privmem.bot.handlers.changes import asking, undone
from privmem.bot.handlers.saving import save
from privmem.bot.layout import change_parts, new_facts, sections
from privmem.bot.messages import is_own_words, without_mention
from privmem.bot.reply import DONE, Reply
from privmem.bot.turn import Turn


async def remember_this(turn: Turn, message: discord.Message) -> Reply:
    if message.author.id != turn.user or not is_own_words(message):
        raise Refused("refusal-not-own-message")
    return await save(turn, without_mention(turn.interaction.client, message))


async def what_changed(turn: Turn, changes: Sequence[Change]) -> Reply:
    """Shows only what the member's record holds now, so that a forget or an erase by any process ends it."""
    profile = await turn.memory.show(turn.user)

    def still(part: str, held: Sequence[Fact], among: Sequence[Change] = changes) -> list[Fact]:
        ids = {fact.id for change in among for fact in getattr(change, part)}
        return [fact for fact in held if fact.id in ids]

    saves = [change for change in changes if new_facts(change)]
    now = Change(
        id="",
        added=still("added", profile.facts),
        removed=still("removed", profile.retired, saves),
        kept=still("kept", profile.facts),
        hidden=still("hidden", profile.hidden),
    )
    forgotten = still("removed", profile.retired, [change for change in changes if not new_facts(change)])
    if not (now.added or now.hidden or forgotten):
        raise Refused("refusal-changed-since")
    lines = sections(turn, {"forgot-title": forgotten} | change_parts(now))
    undo = turn.button("button-undo", partial(_undo, changes=changes))
    reply = Reply(turn.say("button-updated"), lines, [undo], DONE)
    return asking(turn, reply, still("doubtful", profile.doubtful))


async def _undo(turn: Turn, changes: Sequence[Change]) -> Reply:
    """The latest first, since each may rest on the one before. The reply lists what could be undone."""
    added: list[Fact] = []
    removed: list[Fact] = []
    try:
        for change in reversed(changes):
            step = await turn.memory.undo(turn.user, change.id)
            added, removed = [fact for fact in added + step.added if fact not in step.removed], removed + step.removed
    except Refused:
        if not (added or removed):
            raise
    return undone(turn, removed, added)
