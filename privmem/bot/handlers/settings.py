"""`/memory settings`, and the questions about learning and the merge model."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from functools import partial
from typing import Any

import discord

from privmem import DM, EVERYWHERE, Change, PersonSettings, Refused
from privmem.bot.reply import DONE, GREEN, Control, Handler, Menu, Reply
from privmem.bot.text import chip, clipped, escaped, timestamp
from privmem.bot.turn import Turn

RETENTION_DAYS = (7, 30, 90, 180, 365)
MODEL_NAME_CHARS = 300
_DEFAULT = "default"
_RECORDLESS = "recordless"
"""Tags a panel for a member with no record, since it would not notice one that was made and erased meanwhile."""

Setter = Callable[[Turn], Awaitable[PersonSettings]]


async def panel(turn: Turn) -> Reply:
    return _panel(turn, await turn.memory.settings(turn.user))


async def questions_after(turn: Turn, save: Change) -> list[Reply]:
    """Each is asked once: whether the merge model may be used, and whether to learn from chat."""
    if not (save.ask_consent or save.first_save):
        return []
    settings = await turn.memory.settings(turn.user)
    questions = [_consent_question(turn, for_chat=settings.learning)] if save.ask_consent else []
    intents = turn.interaction.client.intents
    if save.first_save and not settings.learning_chosen and (intents.guild_messages or intents.dm_messages):
        accept = turn.button("button-learning-on", _accept_offer, GREEN)
        questions.append(Reply(turn.say("learning-offer"), [turn.say("learning-body")], [accept]))
    return questions


def welcome(turn: Turn) -> list[str]:
    """For when the member's record begins, which ends the panels from before it."""
    turn.controls.drop_tagged(turn.user, _RECORDLESS)
    return ["", turn.say("save-welcome")]


async def start_learning(turn: Turn) -> Reply:
    settings = await turn.memory.configure(turn.user, learning=True)
    lines = [turn.say("learning-body"), *turn.no_chat_note, *welcome(turn), turn.say("consent-change")]
    lines = [turn.say("settings-paused"), "", *lines] if settings.paused else lines
    return _asking_afresh(turn, Reply(turn.say("learning-title"), lines, colour=DONE))


async def refuse_if_erased(turn: Turn) -> None:
    """For a control that was sent while a record existed. Another process may have erased it since."""
    if not (await turn.memory.settings(turn.user)).has_record:
        raise Refused("refusal-erased-since")


async def _accept_offer(turn: Turn) -> Reply:
    await refuse_if_erased(turn)
    return await start_learning(turn)


def _asking_afresh(turn: Turn, reply: Reply) -> Reply:
    """For when learning is turned on, since an earlier yes was for statements alone."""
    return replace(reply, then=[_consent_question(turn, for_chat=True)]) if turn.memory.merge_models else reply


def _consent_question(turn: Turn, *, for_chat: bool) -> Reply:
    allow = partial(_allow, for_chat=for_chat, go_ahead=partial(_answer, setter=_setting(model_consent=True)))
    decline = partial(_answer, setter=_decline_chat if for_chat else _setting(model_consent=False))
    buttons = [turn.button("button-allow", allow, GREEN), turn.button("button-decline", decline)]
    body = turn.say("consent-body-chat" if for_chat else "consent-body")
    return Reply(turn.say("consent-title"), [body, _models(turn), "", turn.say("consent-scope")], buttons)


async def _allow(turn: Turn, go_ahead: Handler, *, for_chat: bool) -> Reply:
    """A yes covers chat while learning is on, so a button that did not say so must ask again."""
    if not for_chat and (await turn.memory.settings(turn.user)).learning:
        return _consent_question(turn, for_chat=True)
    return await go_ahead(turn)


async def _answer(turn: Turn, setter: Setter) -> Reply:
    await refuse_if_erased(turn)
    lines = [_model_state(turn, await setter(turn)), turn.say("consent-change")]
    return Reply(turn.say("consent-noted"), lines, colour=DONE)


def _panel(turn: Turn, settings: PersonSettings) -> Reply:
    def changing(setter: Setter) -> Handler:
        return partial(_change, setter=setter, had_record=settings.has_record)

    async def switch_on(turn: Turn) -> Reply:
        return _asking_afresh(turn, await changing(_setting(learning=True))(turn))

    places = {_DEFAULT: turn.say("place-where-said")} | {place: turn.place_name(place) for place in (DM, EVERYWHERE)}
    pause = changing(lambda turn: (turn.memory.resume if settings.paused else turn.memory.pause)(turn.user))
    controls: list[Control] = [
        Menu(turn.say("menu-place"), places, changing(_set_place)),
        Menu(turn.say("menu-retention"), _retentions(turn), changing(_set_retention)),
        turn.button("button-resume" if settings.paused else "button-pause", pause, discord.ButtonStyle.primary),
    ]
    if not settings.learning:
        controls.append(turn.button("button-learning-on", switch_on))
    if settings.learning or not settings.learning_chosen:
        controls.append(turn.button("button-learning-off", changing(_setting(learning=False))))
    if turn.memory.merge_models:
        allowed = _model_allowed(turn, settings)
        if not (settings.chat_consent if settings.learning else allowed):
            allow = partial(_allow, for_chat=settings.learning, go_ahead=changing(_setting(model_consent=True)))
            controls.append(turn.button("button-model-chat" if settings.learning else "button-model-on", allow))
        if allowed:
            controls.append(turn.button("button-model-off", changing(_setting(model_consent=False))))
    footer, tag = (None, None) if settings.has_record else (turn.say("settings-no-record"), _RECORDLESS)
    return Reply(turn.say("settings-title"), _summary(turn, settings), controls, footer=footer, tag=tag)


def _summary(turn: Turn, settings: PersonSettings) -> list[str]:
    place, longest = settings.default_place, turn.memory.policy.retention.inactive_days
    place_name = turn.say("place-where-said") if place is None else escaped(turn.place_name(place))
    days = min(settings.retention.days, longest) if settings.retention else longest
    # Opening the panel counts as use in every place, so all of them have the same last day.
    lapses_at = datetime.combine(turn.memory.now().date() + timedelta(days + 1), time(), UTC)
    lapse = f" {turn.say('settings-lapse', at=timestamp(lapses_at))}" if settings.has_record else ""
    not_on = "settings-learning-off" if settings.learning_chosen else "settings-learning-unchosen"
    learning = turn.say("settings-learning-on" if settings.learning else not_on)
    lines = [
        turn.say("settings-paused" if settings.paused else "settings-active"),
        f"{learning} {turn.say('learning-body')}",
        turn.say("settings-place", place=place_name),
        turn.say("settings-retention", days=days) + lapse,
    ]
    if turn.memory.merge_models:
        lines.append(f"{_model_state(turn, settings)} {turn.say('settings-model-which')} {_models(turn)}")
    return [f"• {line}" for line in lines]


def _retentions(turn: Turn) -> dict[str, str]:
    longest = turn.memory.policy.retention.inactive_days
    shorter = {str(days): turn.say("day-count", days=days) for days in RETENTION_DAYS if days < longest}
    return shorter | {_DEFAULT: turn.say("settings-retention-default", days=longest)}


def _models(turn: Turn) -> str:
    return ", ".join(chip(clipped(model, MODEL_NAME_CHARS)) for model in turn.memory.merge_models)


def _model_state(turn: Turn, settings: PersonSettings) -> str:
    state = turn.say("settings-model-on" if _model_allowed(turn, settings) else "settings-model-off")
    chat = turn.say("settings-chat-sent" if settings.chat_consent else "settings-chat-unsent")
    return f"{state} {chat}" if settings.learning else state


def _model_allowed(turn: Turn, settings: PersonSettings) -> bool:
    unanswered = settings.model_consent is None
    return turn.memory.policy.model.consent == "assume" if unanswered else bool(settings.model_consent)


async def _change(turn: Turn, setter: Setter, *, had_record: bool) -> Reply:
    if had_record:
        await refuse_if_erased(turn)
    settings = await setter(turn)
    if settings.has_record and not had_record:
        turn.controls.drop_tagged(turn.user, _RECORDLESS)
    return _panel(turn, settings)


def _setting(**values: Any) -> Setter:  # noqa: ANN401
    return lambda turn: turn.memory.configure(turn.user, **values)


async def _decline_chat(turn: Turn) -> PersonSettings:
    """An earlier yes for statements stands, where it is certain not to cover chat."""
    now = await turn.memory.settings(turn.user)
    stands = now.model_consent and now.learning and not (now.chat_consent or now.paused)
    return now if stands else await turn.memory.configure(turn.user, model_consent=False)


async def _set_place(turn: Turn) -> PersonSettings:
    (choice,) = turn.chosen
    return await turn.memory.configure(turn.user, default_place=None if choice == _DEFAULT else choice)


async def _set_retention(turn: Turn) -> PersonSettings:
    (choice,) = turn.chosen
    return await turn.memory.configure(turn.user, retention=None if choice == _DEFAULT else timedelta(int(choice)))
