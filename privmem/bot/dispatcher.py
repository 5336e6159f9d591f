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
from privmem.bot.localised import CommandMentions
from privmem.bot.reply import MAX_CHOICES, Button, Handler, Reply
from privmem.bot.turn import Interaction, Turn
from privmem.rate_limit import RateLimit

logger = logging.getLogger("privmem.bot")

KEYSTROKES_PER_COMMAND = 10
FORM_CHECK_SECONDS = 1.5
"""Discord waits three seconds for an answer."""
_PUBLIC = "public"

Choices = list[app_commands.Choice[str]]
Check = Callable[[Turn], Awaitable[object]]
Suggester = Callable[[Turn, str], Awaitable[Mapping[str, str]]]
"""Takes what has been typed, and gives labels by value."""


class Dispatcher:
    def __init__(self, name: str, memory: Memory, *, chats: bool) -> None:
        self._memory, self._chats = memory, chats
        self._id_prefix = f"privmem:{name}"
        self.controls = LiveControls()
        self.mentions = CommandMentions()
        self.for_anyone: dict[str, Handler] = {}
        """By key, the public buttons that hold nothing, and so work for whoever presses them and after a restart."""
        self._being_answered: set[tuple[int, str]] = set()
        per_minute = memory.policy.limits.commands_per_minute
        self._commands = RateLimit(per_minute)
        self._keystrokes = RateLimit(per_minute * KEYSTROKES_PER_COMMAND)

    async def answer(self, interaction: Interaction, handler: Handler) -> None:
        """Answer a command or a form with a new message."""
        with contained("A reply"):
            await interaction.response.defer(ephemeral=True, thinking=True)
            if problem := await self._run(interaction, handler):
                await interaction.edit_original_response(content=problem, allowed_mentions=_nobody())

    async def open_form(self, interaction: Interaction, form: discord.ui.Modal, check: Check) -> None:
        """Open the form, unless `check` refuses. A form cannot wait, so a slow or failing check is passed over."""
        with contained("A form"):
            turn = self._turn(interaction)
            with contained("The check before a form"):
                try:
                    self._keystrokes.spend(turn.user)
                    await asyncio.wait_for(check(turn), FORM_CHECK_SECONDS)
                except Refused as refusal:
                    problem = turn.linked(refusal.message(turn.locale))
                    await interaction.response.send_message(problem, ephemeral=True, allowed_mentions=_nobody())
                    return
            await interaction.response.send_modal(form)

    def public_button(self, key: str, label: str) -> discord.ui.Button[discord.ui.View]:
        return discord.ui.Button(label=label, custom_id=f"{self._id_prefix}:{key}:{_PUBLIC}")

    def button_for(self, member: int, button: Button) -> discord.ui.Button[discord.ui.View]:
        """A button for a public message, which works for this member alone."""
        return self.public_button(self.controls.add(member, Reply("", controls=[button])), button.label)

    async def press(self, interaction: Interaction) -> None:
        """Answer one of our controls: a private one by rewriting its message, and a public one in private."""
        custom_id = dict(interaction.data or {}).get("custom_id")
        ours = re.fullmatch(rf"{self._id_prefix}:(\w+):([0-9]{{1,2}}|{_PUBLIC})", str(custom_id))
        if not ours or interaction.type is not discord.InteractionType.component:
            return
        reply = interaction.user.id, ours[1]
        if ours[2] == _PUBLIC:
            own = self.controls.find(*reply, 0)
            await self.answer(interaction, own.handler if own else self.for_anyone.get(ours[1], _not_theirs))
            return
        with contained("A reply"):
            if reply in self._being_answered:  # A double click, whose answer would overwrite the first one's.
                await interaction.response.defer()
                return
            self._being_answered.add(reply)
            try:
                await self._answer_press(interaction, ours[1], int(ours[2]))
            finally:
                self._being_answered.remove(reply)

    async def suggest(self, interaction: Interaction, suggester: Suggester, typed: str) -> Choices:
        """Answer autocomplete, which cannot be deferred and has no way to show an error."""
        labels: Mapping[str, str] = {}
        with contained("Autocomplete"):
            self._keystrokes.spend(interaction.user.id)
            labels = await suggester(self._turn(interaction), typed)
        choices = [app_commands.Choice(name=label, value=value) for value, label in labels.items()][:MAX_CHOICES]
        with contained("Autocomplete"):
            await interaction.response.autocomplete(choices)
            return choices
        raise asyncio.CancelledError  # On any other outcome discord.py would try again, and log the member's id.

    def _turn(self, interaction: Interaction) -> Turn:
        self.mentions.note(interaction)
        return Turn(interaction, self._memory, self.controls, self.mentions, chats=self._chats)

    async def _answer_press(self, interaction: Interaction, key: str, index: int) -> None:
        await interaction.response.defer()
        control = self.controls.find(interaction.user.id, key, index)
        free = isinstance(control, Button) and control.turns_page
        if problem := await self._run(interaction, control.handler if control else _expired, free=free):
            await interaction.followup.send(problem, ephemeral=True, allowed_mentions=_nobody())
        else:
            self.controls.drop(interaction.user.id, key)

    async def _run(self, interaction: Interaction, handler: Handler, *, free: bool = False) -> str | None:
        """Show the handler's reply, or return one sentence that says what went wrong."""
        turn = self._turn(interaction)
        try:
            if not free:
                self._commands.spend(turn.user)
            await self._show(interaction, await handler(turn))
        except Exception as error:  # noqa: BLE001 - The command boundary.
            log_failure("A command", error)
            if isinstance(error, WordedError):
                return turn.linked(error.message(turn.locale))
            return turn.say("refusal-unexpected")
        return None

    async def _show(self, interaction: Interaction, reply: Reply) -> None:
        await interaction.edit_original_response(
            content=None,
            embeds=reply.embeds(),
            view=self._view(interaction, reply),
            attachments=reply.files,
            allowed_mentions=_nobody(),
        )
        for more in reply.then:
            view = self._view(interaction, more) or MISSING
            await interaction.followup.send(embeds=more.embeds(), view=view, ephemeral=True, allowed_mentions=_nobody())

    def _view(self, interaction: Interaction, reply: Reply) -> discord.ui.View | None:
        if not reply.controls:
            return None
        return reply.view(f"{self._id_prefix}:{self.controls.add(interaction.user.id, reply)}")


@contextmanager
def contained(what: str) -> Iterator[None]:
    """Log a failure without its text, and carry on."""
    try:
        yield
    except Exception as error:  # noqa: BLE001 - The boundary to discord.py.
        log_failure(what, error)


def log_failure(what: str, error: Exception) -> None:
    if isinstance(error, Refused):
        return
    if isinstance(error, PrivmemError):
        logger.error("%s failed: %s", what, str(error))
    elif isinstance(error, discord.HTTPException):
        logger.warning("%s failed: Discord answered with status %d and code %d.", what, error.status, error.code)
    else:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        logger.error("%s failed: %s at %s:%s.", what, type(error).__name__, Path(frame.filename).name, frame.lineno)


def _nobody() -> discord.AllowedMentions:
    return discord.AllowedMentions.none()


async def _expired(_: Turn) -> Reply:
    raise Refused("refusal-expired")


async def _not_theirs(_: Turn) -> Reply:
    raise Refused("refusal-not-yours")
