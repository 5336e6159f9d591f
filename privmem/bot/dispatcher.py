"""The one way in and out for every interaction: acknowledge, limit, run, and answer in private.

No exception gets past here, since the host's handlers and discord.py's own would log it with the member's text.
"""

import asyncio
import logging
import re
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import discord
from discord import app_commands
from discord.utils import MISSING

from privmem import Memory, PrivmemError, Refused, WordedError
from privmem.bot.controls import LiveControls
from privmem.bot.handlers.settings import start_learning
from privmem.bot.localised import CommandMentions
from privmem.bot.reply import MAX_CHOICES, Button, Handler, Reply
from privmem.bot.turn import Interaction, Turn
from privmem.rate_limit import RateLimit
from privmem.wording import say

logger = logging.getLogger("privmem.bot")

KEYSTROKES_PER_COMMAND = 10
FORM_CHECK_SECONDS = 1.5
"""Discord waits three seconds for an answer."""
_PUBLIC, _LEARN = "public", "learn"
_NOBODY = discord.AllowedMentions.none()

Choices = list[app_commands.Choice[str]]
Suggester = Callable[[Turn, str], Awaitable[Mapping[str, str]]]
"""Takes what has been typed, and gives labels by value."""


class Dispatcher:
    def __init__(self, name: str, memory: Memory, *, chats: bool) -> None:
        self.memory, self.chats = memory, chats
        self._id_prefix = f"privmem:{name}"
        self.controls = LiveControls()
        self.mentions = CommandMentions()
        self._being_answered: set[tuple[int, str]] = set()
        per_minute = memory.policy.limits.commands_per_minute
        self._commands = RateLimit(per_minute)
        self._keystrokes = RateLimit(per_minute * KEYSTROKES_PER_COMMAND)

    async def answer(self, interaction: Interaction, handler: Handler) -> None:
        """Answer a command or a form with a new message."""
        with contained("A reply"):
            await interaction.response.defer(ephemeral=True, thinking=True)
            if problem := await self._run(interaction, handler):
                await interaction.edit_original_response(content=problem, allowed_mentions=_NOBODY)

    async def open_form(
        self, interaction: Interaction, form: discord.ui.Modal, check: Callable[[Turn], Awaitable[object]]
    ) -> None:
        """Open the form, unless `check` refuses. A form cannot wait, so a slow or failing check is passed over."""
        with contained("A form"):
            self.mentions.note(interaction)
            turn = Turn(interaction, self)
            with contained("The check before a form"):
                try:
                    self._keystrokes.spend(turn.user)
                    await asyncio.wait_for(check(turn), FORM_CHECK_SECONDS)
                except Refused as refusal:
                    problem = turn.linked(refusal.message(turn.locale))
                    await interaction.response.send_message(problem, ephemeral=True, allowed_mentions=_NOBODY)
                    return
            await interaction.response.send_modal(form)

    def learning_button(self, locale: str) -> discord.ui.Button[discord.ui.View]:
        """For a public message. It holds nothing, and so works for whoever presses it and after a restart."""
        return self._public_button(_LEARN, say(locale, "button-learning-on"))

    def button_for(self, member: int, button: Button) -> discord.ui.Button[discord.ui.View]:
        """A button for a public message, which works for this member alone."""
        return self._public_button(self.controls.add(member, [button]), button.label)

    async def press(self, interaction: Interaction) -> None:
        """Answer one of our controls: a private one by rewriting its message, and a public one in private."""
        custom_id = dict(interaction.data or {}).get("custom_id")
        ours = re.fullmatch(rf"{self._id_prefix}:(\w+):([0-9]{{1,2}}|{_PUBLIC})", str(custom_id))
        if not ours or interaction.type is not discord.InteractionType.component:
            return
        member, key = interaction.user.id, ours[1]
        if ours[2] == _PUBLIC:
            control = self.controls.find(member, key, 0)
            for_anyone = start_learning if key == _LEARN else _not_theirs
            await self.answer(interaction, control.handler if control else for_anyone)
            return
        with contained("A reply"):
            if (member, key) in self._being_answered:  # A double click, whose answer would overwrite the first one's.
                await interaction.response.defer()
                return
            self._being_answered.add((member, key))
            try:
                await self._answer_press(interaction, key, int(ours[2]))
            finally:
                self._being_answered.remove((member, key))

    async def suggest(self, interaction: Interaction, suggester: Suggester, typed: str) -> Choices:
        """Answer autocomplete, which cannot be deferred and has no way to show an error."""
        labels: Mapping[str, str] = {}
        with contained("Autocomplete"):
            self._keystrokes.spend(interaction.user.id)
            labels = await suggester(Turn(interaction, self), typed)
        choices = [app_commands.Choice(name=label, value=value) for value, label in labels.items()][:MAX_CHOICES]
        with contained("Autocomplete"):
            await interaction.response.autocomplete(choices)
            return choices
        raise asyncio.CancelledError  # On any other outcome discord.py would try again, and log the member's id.

    def _public_button(self, key: str, label: str) -> discord.ui.Button[discord.ui.View]:
        return discord.ui.Button(label=label, custom_id=f"{self._id_prefix}:{key}:{_PUBLIC}")

    async def _answer_press(self, interaction: Interaction, key: str, index: int) -> None:
        await interaction.response.defer()
        control = self.controls.find(interaction.user.id, key, index)
        free = isinstance(control, Button) and control.turns_page
        if problem := await self._run(interaction, control.handler if control else _expired, free=free):
            await interaction.followup.send(problem, ephemeral=True, allowed_mentions=_NOBODY)
        else:
            self.controls.drop(interaction.user.id, key)

    async def _run(self, interaction: Interaction, handler: Handler, *, free: bool = False) -> str | None:
        """Show the handler's reply, or return one sentence that says what went wrong."""
        self.mentions.note(interaction)
        turn = Turn(interaction, self)
        try:
            if not free:
                self._commands.spend(turn.user)
            await self._show(interaction, await handler(turn))
        except Exception as error:  # noqa: BLE001 - The command boundary.
            return turn.linked(explain_failure("A command", error, turn.locale))
        return None

    async def _show(self, interaction: Interaction, reply: Reply) -> None:
        await interaction.edit_original_response(
            content=None,
            embeds=reply.embeds(),
            view=self._view(interaction, reply),
            attachments=reply.files,
            allowed_mentions=_NOBODY,
        )
        for more in reply.then:
            view = self._view(interaction, more) or MISSING
            await interaction.followup.send(embeds=more.embeds(), view=view, ephemeral=True, allowed_mentions=_NOBODY)

    def _view(self, interaction: Interaction, reply: Reply) -> discord.ui.View | None:
        if not reply.controls:
            return None
        return reply.view(f"{self._id_prefix}:{self.controls.add(interaction.user.id, reply.controls, reply.tag)}")


@contextmanager
def contained(what: str) -> Iterator[None]:
    """Log a failure without its text, and carry on."""
    try:
        yield
    except Exception as error:  # noqa: BLE001 - The boundary to discord.py.
        _log_failure(what, error)


def explain_failure(what: str, error: Exception, locale: str) -> str:
    """Log it, and give the sentence for the member."""
    _log_failure(what, error)
    return error.message(locale) if isinstance(error, WordedError) else say(locale, "refusal-unexpected")


def _log_failure(what: str, error: Exception) -> None:
    if isinstance(error, Refused):
        return
    if isinstance(error, PrivmemError):
        logger.error("%s failed: %s", what, str(error))
    elif isinstance(error, discord.HTTPException):
        logger.warning("%s failed: Discord answered with status %d and code %d.", what, error.status, error.code)
    else:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        logger.error("%s failed: %s at %s:%s.", what, type(error).__name__, Path(frame.filename).name, frame.lineno)


async def _expired(_: Turn) -> Reply:
    raise Refused("refusal-expired")


async def _not_theirs(_: Turn) -> Reply:
    raise Refused("refusal-not-yours")
