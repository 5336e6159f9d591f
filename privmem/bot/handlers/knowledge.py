"""`/knowledge`: the shared memory of the server and the channel that the command is used in, and of no other."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Literal, get_args

from privmem import Change, Channel, Memory, Profile, Refused, Server
from privmem.bot.handlers.asking import asking
from privmem.bot.handlers.forgetting import offering_older
from privmem.bot.handlers.saving import edited, saved_title, undone
from privmem.bot.handlers.suggesting import the_one_named
from privmem.bot.layout import (
    change_lines,
    choice_label,
    fact_chars,
    fact_lines,
    heading,
    marks,
    page_of,
    question,
    section,
)
from privmem.bot.reply import DONE, MAX_CHOICES, Button, Reply
from privmem.bot.turn import Turn

Scope = Literal["server", "channel"]


async def save(turn: Turn, text: str, scope: Scope) -> Reply:
    change = await _as_manager(turn).save(_owner(turn, scope), text, place=turn.place)
    lines = [turn.promise(f"knowledge-used-{scope}"), *change_lines(turn, change, placed=False), *turn.no_chat_note]
    undo = Button(turn.say("button-undo"), partial(_undo, scope=scope, change_id=change.id))
    reply = Reply(saved_title(turn, change), lines, [undo] if change.undoable else [], DONE)
    return asking(turn, reply, change.doubtful, partial(_settle, scope))


async def show(turn: Turn, scope: Scope | None, *, page: int = 0) -> Reply:
    profiles = await _profiles(turn, scope)
    notes = [(its_scope, fact) for its_scope, profile in profiles.items() for fact in profile.facts]
    shown = page_of(turn, notes, page, partial(show, scope=scope), lambda note: fact_chars(note[1]))
    lines = []
    for its_scope, same in groupby(shown.items, key=lambda note: note[0]):
        lines += heading(turn.say(f"choice-{its_scope}"))
        marked = marks(profiles[its_scope])
        lines += [line for _, f in same for line in fact_lines(turn, f, placed=False, mark=marked.get(f.id))]
    lines = lines or [turn.say("knowledge-empty")]
    controls = list(shown.buttons)
    doubtful = next(((each, profile.doubtful) for each, profile in profiles.items() if profile.doubtful), None)
    if doubtful and turn.interaction.permissions.manage_guild:
        controls.append(
            Button(turn.say("button-doubtful", count=len(doubtful[1])), partial(_review, scope=doubtful[0]))
        )
    return Reply(turn.say("knowledge-title"), lines, controls, footer=shown.footer)


async def edit(turn: Turn, fact: str, text: str, scope: Scope | None) -> Reply:
    memory = _as_manager(turn)
    scope, fact_id = await _named(turn, fact, scope)
    change = await memory.edit(_owner(turn, scope), fact_id, text)
    reply = edited(turn, change, [fact_id], turn.promise(f"knowledge-used-{scope}"), placed=False)
    reply = offering_older(turn, reply, change, partial(_forget, scope))
    return asking(turn, reply, change.doubtful, partial(_settle, scope))


async def forget(turn: Turn, fact: str, scope: Scope | None) -> Reply:
    _as_manager(turn)
    scope, fact_id = await _named(turn, fact, scope)
    return await _forget(scope, turn, [fact_id])


async def ask_to_clear(turn: Turn, scope: Scope) -> Reply:
    _as_manager(turn)
    title, go_ahead = turn.say(f"knowledge-clear-{scope}"), partial(_clear, scope=scope)
    return question(turn, title, [turn.say("knowledge-clear-body")], turn.say("button-clear"), go_ahead)


async def suggest(turn: Turn, typed: str) -> dict[str, str]:
    memory = _as_manager(turn)
    labels: dict[str, str] = {}
    chosen = turn.interaction.namespace.scope
    scopes = _scopes(chosen if chosen in get_args(Scope) else None)
    for scope in scopes:
        facts = await memory.search_own(_owner(turn, scope), typed, limit=MAX_CHOICES // len(scopes), match="typing")
        labels |= {fact.id: choice_label(fact.text, turn.say(f"choice-{scope}")) for fact in facts}
    return labels


def _as_manager(turn: Turn) -> Memory:
    """Checked on every press as well, since the permission may have been taken away meanwhile."""
    if not turn.interaction.permissions.manage_guild:
        raise Refused("refusal-not-manager")
    return turn.nameless("person")


def _owner(turn: Turn, scope: Scope) -> Server | Channel:
    server, channel = turn.interaction.guild_id, turn.interaction.channel_id
    if server is None or channel is None:
        raise Refused("refusal-not-in-server")
    return Server(server) if scope == "server" else Channel(channel)


def _scopes(scope: Scope | None) -> tuple[Scope, ...]:
    return (scope,) if scope else get_args(Scope)


async def _profiles(turn: Turn, scope: Scope | None) -> dict[Scope, Profile]:
    memory = turn.nameless("person")
    return {each: await memory.show(_owner(turn, each)) for each in _scopes(scope)}


async def _named(turn: Turn, value: str, scope: Scope | None) -> tuple[Scope, str]:
    names = {
        (each, fact.id): (fact.id, fact.text, choice_label(fact.text, scope_name))
        for each, profile in (await _profiles(turn, scope)).items()
        for scope_name in [turn.say(f"choice-{each}")]
        for fact in profile.facts
    }
    return the_one_named(value, names, "error-unknown-fact")


async def _forget(scope: Scope, turn: Turn, fact_ids: Sequence[str]) -> Reply:
    """Unlike a member's own, a shared fact is repeated as it goes: everyone in the server could read it."""
    change = await _as_manager(turn).forget(_owner(turn, scope), *fact_ids)
    reply = Reply(turn.say("forgot-title"), section(turn, f"choice-{scope}", change.removed, placed=False), colour=DONE)
    return offering_older(turn, reply, change, partial(_forget, scope))


async def _settle(scope: Scope, turn: Turn, fact_id: str, still_true: bool) -> Change:
    return await _as_manager(turn).settle(_owner(turn, scope), fact_id, still_true=still_true)


async def _review(turn: Turn, scope: Scope) -> Reply:
    doubtful = (await _as_manager(turn).show(_owner(turn, scope))).doubtful
    reply = Reply(turn.say("doubt-title"), [], [Button(turn.say("button-back"), partial(show, scope=None))])
    return asking(turn, reply, doubtful, partial(_settle, scope))


async def _undo(turn: Turn, scope: Scope, change_id: str) -> Reply:
    return undone(turn, await _as_manager(turn).undo(_owner(turn, scope), change_id), placed=False)


async def _clear(turn: Turn, scope: Scope) -> Reply:
    await _as_manager(turn).erase(_owner(turn, scope))
    return Reply(turn.say("knowledge-cleared"), [turn.say(f"knowledge-cleared-{scope}")], colour=DONE)
