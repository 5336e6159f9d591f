"""`/memory import`: a preview in pages, in which facts can be left out. No file ever touches the disk."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import cast

import aiohttp
import discord

from privmem import (
    DM,
    MAX_EXPORT_BYTES,
    MAX_IMPORT_BYTES,
    MAX_IMPORT_MEGABYTES,
    Change,
    Fact,
    PersonSettings,
    Place,
    Preview,
    Refused,
)
from privmem.bot.dispatcher import Dispatcher
from privmem.bot.handlers.asking import asking, settle_own
from privmem.bot.handlers.saving import undo_button
from privmem.bot.handlers.settings import refuse_if_erased
from privmem.bot.handlers.suggesting import fact_labels
from privmem.bot.layout import (
    EXCERPT_CHARS,
    LABEL_CHARS,
    PAGE_CHARS,
    cancelled,
    change_lines,
    change_parts,
    fact_chars,
    fact_lines,
    heading,
    page_of,
)
from privmem.bot.reply import DONE, Button, Control, Menu, Reply
from privmem.bot.text import clipped, escaped, width
from privmem.bot.turn import Interaction, Turn, Where
from privmem.wording import say

PASTE_CHARS = 4000
FORM_SECONDS = 15 * 60

_Item = tuple[str, Fact | str]
"""A fact under its heading, or a text under the reason for which it was left out."""


class _PasteForm(discord.ui.Modal):
    """Unlike a command's option, a form keeps the line breaks of a pasted list."""

    def __init__(self, dispatcher: Dispatcher, locale: str, where: Where | None) -> None:
        super().__init__(title=say(locale, "paste-title"), timeout=FORM_SECONDS)
        self._dispatcher, self._where = dispatcher, where
        self._text: discord.ui.TextInput[_PasteForm] = discord.ui.TextInput(
            custom_id="text", style=discord.TextStyle.paragraph, max_length=PASTE_CHARS
        )
        label, hint = say(locale, "paste-label"), say(locale, "paste-hint")
        self.add_item(discord.ui.Label(text=label, description=hint, component=self._text))

    async def on_submit(self, interaction: Interaction) -> None:  # type: ignore[override]
        await self._dispatcher.answer(
            interaction, partial(preview, file=None, text=self._text.value, where=self._where)
        )


async def ask_for_paste(dispatcher: Dispatcher, interaction: Interaction, where: Where | None) -> None:
    form = _PasteForm(dispatcher, str(interaction.locale.value), where)
    await dispatcher.open_form(interaction, form, check=_unpaused_settings)


async def _unpaused_settings(turn: Turn) -> PersonSettings:
    settings = await turn.memory.settings(turn.user)
    if settings.paused:
        raise Refused("error-paused")
    return settings


async def preview(turn: Turn, file: discord.Attachment | None, text: str | None, where: Where | None) -> Reply:
    if file and text is not None:
        raise Refused("refusal-import-both")
    settings = await _unpaused_settings(turn)
    data = await _download(file) if file else text or ""
    place = turn.resolve(where) if where else settings.default_place
    change = cast(Preview, await turn.memory.import_(turn.user, data, place=place, dry_run=True))
    return _Offer(data, place, change, settings.has_record).page(turn, 0)


@dataclass(frozen=True, repr=False)
class _Offer:
    data: bytes | str
    place: Place | None
    change: Preview
    had_record: bool
    declined: frozenset[str] = frozenset()

    def page(self, turn: Turn, page: int) -> Reply:
        change, notes = self.change, self._notes(turn)
        items: list[_Item] = [(heading_id, f) for heading_id, facts in change_parts(change).items() for f in facts]
        for reason in change.skipped:
            items += [(reason, clipped(out.text, EXCERPT_CHARS)) for out in change.left_out if out.reason == reason]
        shown = page_of(turn, items, page, self._turn_to, _most_chars, PAGE_CHARS - width("\n".join(notes)))
        lines = [turn.say("import-preview")] if self._is_worthwhile(frozenset()) else []
        for heading_id, same in groupby(shown.items, key=lambda item: item[0]):
            words = turn.say(heading_id)
            lines += heading(turn.say("import-left-out", reason=words) if heading_id in change.skipped else words)
            lines += (line for _, each in same for line in self._lines(turn, each))
        facts = [each for _, each in shown.items if isinstance(each, Fact) and each.id in change.lines]
        controls = [*shown.buttons, *self._controls(turn, facts, page)]
        return Reply(self._title(turn), lines + notes, controls, footer=shown.footer, slot="import")

    def _is_worthwhile(self, declined: frozenset[str]) -> bool:
        return bool(self.change.restricted) or any(
            f.id not in declined for f in self.change.added + self.change.outdated
        )

    def _title(self, turn: Turn) -> str:
        if not self._is_worthwhile(self.declined):
            return turn.say("import-all-declined" if self.declined else "import-nothing-title")
        return _title(turn, "import-question", sum(fact.id not in self.declined for fact in self.change.added))

    def _lines(self, turn: Turn, each: Fact | str) -> list[str]:
        if isinstance(each, str):
            return [f"• {escaped(each)}"]
        return fact_lines(turn, each, mark="mark-declined" if each.id in self.declined else None)

    def _notes(self, turn: Turn) -> list[str]:
        change = self.change
        unshown = Counter(change.skipped) - Counter(each.reason for each in change.left_out)
        notes = _notes(turn, change, "import-not-shown", unshown)
        if self.place is None and any(fact.place == DM and not fact.sensitive for fact in change.added):
            notes += ["", turn.say("import-for-dms")]
        if self.declined and (change.removed or change.hidden or change.outdated):
            notes += ["", turn.say("import-declined-note")]
        return notes

    def _controls(self, turn: Turn, facts: list[Fact], page: int) -> list[Control]:
        if not self._is_worthwhile(frozenset()):
            return []
        here = {fact.id for fact in facts}

        async def decline(turn: Turn) -> Reply:
            offer = replace(self, declined=(self.declined - here).union(here.intersection(turn.chosen)))
            return await offer._turn_to(turn, page=page)

        menu = Menu(turn.say("menu-decline"), fact_labels(turn, facts), decline, several=True, chosen=self.declined)
        is_idle = not self._is_worthwhile(self.declined)
        go_ahead = Button(turn.say("button-import"), self._import, discord.ButtonStyle.success, disabled=is_idle)
        return [*([menu] if facts else []), go_ahead, Button(turn.say("button-cancel"), cancelled)]

    async def _turn_to(self, turn: Turn, *, page: int) -> Reply:
        if self.had_record:  # The preview lists facts of that record too.
            await refuse_if_erased(turn)
        return self.page(turn, page)

    async def _import(self, turn: Turn) -> Reply:
        change = await turn.memory.import_(
            turn.user, self.data, place=self.place, preview=self.change, without=self.declined
        )
        lines = change_lines(turn, change) + _notes(turn, change, "import-skipped", change.skipped)
        if not self.had_record:
            turn.controls.drop_recordless(turn.user)
            lines += ["", turn.say("save-welcome")]
        reply = Reply(_title(turn, "import-done", len(change.added)), lines, undo_button(turn, change), DONE)
        return asking(turn, reply, change.doubtful, settle_own)


def _most_chars(item: _Item) -> int:
    return fact_chars(item[1]) if isinstance(item[1], Fact) else 2 * len(item[1]) + LABEL_CHARS


def _title(turn: Turn, message_id: str, count: int) -> str:
    """An import may bring only settings, or facts that have been replaced."""
    return turn.say(message_id, count=count) if count else turn.say(f"{message_id}-no-facts")


async def _download(file: discord.Attachment) -> bytes:
    # Only what may be an export is worth fetching when it is large. The library checks that it is one.
    if file.size > (MAX_EXPORT_BYTES if file.filename.lower().endswith(".json") else MAX_IMPORT_BYTES):
        raise Refused("import-too-large", megabytes=MAX_IMPORT_MEGABYTES)
    try:
        return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
        raise Refused("refusal-download") from None


def _notes(turn: Turn, change: Change, heading_id: str, skipped: dict[str, int]) -> list[str]:
    counts = [f"• {turn.say(reason)} ×{count}" for reason, count in skipped.items()]
    lines = [*heading(turn.say(heading_id)), *counts] if counts else []
    if change.restricted:
        lines += [*heading(turn.say("import-settings")), *(f"• {turn.say(each)}" for each in change.restricted)]
    return [*lines, "", turn.say("import-confined")] if change.confined else lines
