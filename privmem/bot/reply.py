"""What a command or a button answers with, and how that becomes a Discord message."""

from collections.abc import Awaitable, Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import TYPE_CHECKING

import discord

from privmem.bot.text import width

if TYPE_CHECKING:
    from privmem.bot.turn import Turn

DESCRIPTION_CHARS = 4096
CHOICE_CHARS = 100
MAX_CHOICES = 25

NEUTRAL, DONE, CAUTION = 0x5865F2, 0x3BA55D, 0xF0B232
PLAIN, GREEN, RED = discord.ButtonStyle.secondary, discord.ButtonStyle.success, discord.ButtonStyle.danger

_GAP = "\u200b"  # Not every client shows a line that is truly empty.

Handler = Callable[["Turn"], Awaitable["Reply"]]


@dataclass(frozen=True, repr=False)
class Button:
    label: str
    handler: Handler
    style: discord.ButtonStyle = PLAIN
    disabled: bool = False
    turns_page: bool = False
    """Such buttons have the top row to themselves, and do not count towards the rate limit."""


@dataclass(frozen=True, repr=False)
class Menu:
    """Its handler finds what was chosen in `Turn.chosen`."""

    placeholder: str
    labels: Mapping[str, str]
    """By value."""
    handler: Handler
    several: bool = False
    chosen: Container[str] | None = None
    """The values that start out chosen. With these, choosing none is an answer too."""


Control = Button | Menu


@dataclass(repr=False)
class Reply:
    title: str
    lines: Sequence[str] = ()
    controls: Sequence[Control] = ()
    colour: int = NEUTRAL
    footer: str | None = None
    files: list[discord.File] = field(default_factory=list)
    then: Sequence["Reply"] = ()
    """Further messages, each for a question that must outlast this one's buttons."""
    tag: str | None = None
    """Lets a handler end this reply's controls early, with `LiveControls.drop_tagged`."""

    def embeds(self) -> list[discord.Embed]:
        """One embed, and a second for lines that overflow it, as the longest fact can once it is escaped."""
        descriptions = [""]
        for line in dropwhile(lambda line: not line, self.lines):
            if width(descriptions[-1]) + width(line) + 1 >= DESCRIPTION_CHARS:
                descriptions.append("")
            descriptions[-1] += f"{line or _GAP}\n"
        embeds = [discord.Embed(description=text.strip() or None, colour=self.colour) for text in descriptions]
        embeds[0].title = self.title
        embeds[-1].set_footer(text=self.footer)
        return embeds

    def view(self, id_prefix: str) -> discord.ui.View:
        return stopped_view(*(_item(control, f"{id_prefix}:{index}") for index, control in enumerate(self.controls)))


def stopped_view(*items: discord.ui.Item[discord.ui.View]) -> discord.ui.View:
    """Only the controls' looks. It is stopped, so that discord.py neither keeps it nor dispatches to it."""
    view = discord.ui.View()
    for item in items:
        view.add_item(item)
    view.stop()
    return view


def _item(control: Control, custom_id: str) -> discord.ui.Item[discord.ui.View]:
    if isinstance(control, Button):
        row = 0 if control.turns_page else 4
        return discord.ui.Button(
            label=control.label, style=control.style, disabled=control.disabled, custom_id=custom_id, row=row
        )
    chosen = control.chosen or ()
    options = [discord.SelectOption(label=label, value=v, default=v in chosen) for v, label in control.labels.items()]
    return discord.ui.Select(
        placeholder=control.placeholder,
        options=options,
        min_values=int(control.chosen is None),
        max_values=len(options) if control.several else 1,
        custom_id=custom_id,
    )
