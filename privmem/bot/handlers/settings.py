"""`/memory settings`, and the question about the merge model."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, time, timedelta
from functools import partial

import discord

from privmem import DM, EVERYWHERE, PersonSettings, Refused
from privmem.bot.reply import DONE, Button, Control, Handler, Menu, Reply
from privmem.bot.text import chip, clipped, escaped, timestamp
from privmem.bot.turn import Turn

RETENTION_DAYS = (7, 30, 90, 180, 365)
MODEL_NAME_CHARS = 300
_DEFAULT = "default"

Setter = Callable[[Turn], Awaitable[PersonSettings]]


async def panel(turn: Turn) -> Reply:
    return _panel(turn, await turn.memory.settings(turn.user))


def consent_question(turn: Turn) -> Reply:
    allow = Button(turn.say("button-allow"), partial(_answer, allowed=True), discord.ButtonStyle.success)
    decline = Button(turn.say("button-decline"), partial(_answer, allowed=False))
    lines = [turn.say("consent-body"), _models(turn), "", turn.say("consent-scope")]
    return Reply(turn.say("consent-title"), lines, [allow, decline])


async def refuse_if_erased(turn: Turn) -> None:
    """For a control that was sent while a record existed. Another process may have erased it since."""
    if not (await turn.memory.settings(turn.user)).has_record:
        raise Refused("refusal-erased-since")


async def _answer(turn: Turn, *, allowed: bool) -> Reply:
    await refuse_if_erased(turn)
    await turn.memory.configure(turn.user, model_consent=allowed)
    state = turn.say("settings-model-on" if allowed else "settings-model-off")
    return Reply(turn.say("consent-noted"), [state, turn.say("consent-change")], colour=DONE)


def _panel(turn: Turn, settings: PersonSettings) -> Reply:
    def changing(setter: Setter) -> Handler:
        return partial(_change, setter=setter, had_record=settings.has_record)

    places = {_DEFAULT: turn.say("place-where-said")} | {place: turn.place_name(place) for place in (DM, EVERYWHERE)}
    pause_label = turn.say("button-resume" if settings.paused else "button-pause")
    controls: list[Control] = [
        Menu(turn.say("menu-place"), places, changing(_set_place)),
        Menu(turn.say("menu-retention"), _retentions(turn), changing(_set_retention)),
        Button(pause_label, changing(partial(_set_paused, paused=not settings.paused)), discord.ButtonStyle.primary),
    ]
    if turn.memory.merge_models:
        allowed = _model_allowed(turn, settings)
        label = turn.say("button-model-off" if allowed else "button-model-on")
        controls.append(Button(label, changing(partial(_set_consent, allowed=not allowed))))
    footer = None if settings.has_record else turn.say("settings-no-record")
    lines = _summary(turn, settings)
    return Reply(turn.say("settings-title"), lines, controls, footer=footer, recordless=not settings.has_record)


def _summary(turn: Turn, settings: PersonSettings) -> list[str]:
    place, longest = settings.default_place, turn.memory.policy.retention.inactive_days
    place_name = turn.say("place-where-said") if place is None else escaped(turn.place_name(place))
    days = min(settings.retention.days, longest) if settings.retention else longest
    # Opening the panel counts as use in every place, so all of them have the same last day.
    lapses_at = datetime.combine(turn.memory.now().date() + timedelta(days + 1), time(), UTC)
    lapse = f" {turn.say('settings-lapse', at=timestamp(lapses_at))}" if settings.has_record else ""
    lines = [
        turn.say("settings-paused" if settings.paused else "settings-active"),
        turn.say("settings-place", place=place_name),
        turn.say("settings-retention", days=days) + lapse,
    ]
    if turn.memory.merge_models:
        state = turn.say("settings-model-on" if _model_allowed(turn, settings) else "settings-model-off")
        lines.append(f"{state} {turn.say('settings-model-which')} {_models(turn)}")
    return [f"• {line}" for line in lines]


def _retentions(turn: Turn) -> dict[str, str]:
    longest = turn.memory.policy.retention.inactive_days
    shorter = {str(days): turn.say("day-count", days=days) for days in RETENTION_DAYS if days < longest}
    return shorter | {_DEFAULT: turn.say("settings-retention-default", days=longest)}


def _models(turn: Turn) -> str:
    return ", ".join(chip(clipped(model, MODEL_NAME_CHARS)) for model in turn.memory.merge_models)


def _model_allowed(turn: Turn, settings: PersonSettings) -> bool:
    unanswered = settings.model_consent is None
    return turn.memory.policy.model.consent == "assume" if unanswered else bool(settings.model_consent)


async def _change(turn: Turn, setter: Setter, *, had_record: bool) -> Reply:
    if had_record:
        await refuse_if_erased(turn)
    settings = await setter(turn)
    if settings.has_record and not had_record:
        turn.controls.drop_recordless(turn.user)
    return _panel(turn, settings)


async def _set_paused(turn: Turn, *, paused: bool) -> PersonSettings:
    return await (turn.memory.pause if paused else turn.memory.resume)(turn.user)


async def _set_consent(turn: Turn, *, allowed: bool) -> PersonSettings:
    return await turn.memory.configure(turn.user, model_consent=allowed)


async def _set_place(turn: Turn) -> PersonSettings:
    (choice,) = turn.chosen
    return await turn.memory.configure(turn.user, default_place=None if choice == _DEFAULT else choice)


async def _set_retention(turn: Turn) -> PersonSettings:
    (choice,) = turn.chosen
    return await turn.memory.configure(turn.user, retention=None if choice == _DEFAULT else timedelta(int(choice)))
