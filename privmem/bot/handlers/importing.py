"""`/memory import`: a preview in pages, in which facts can be left out. No file ever touches the disk."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import cast

import aiohttp
import discord

import privmem
from privmem import DM, Change, Fact, PersonSettings, Place, Preview, Refused
from privmem.bot.dispatcher import Dispatcher
from privmem.bot.handlers.changes import asking, undo_button
from privmem.bot.handlers.naming import fact_labels
from privmem.bot.handlers.settings import refuse_if_erased, welcome
from privmem.bot.layout import (
    EXCERPT_CHARS,
    PAGE_CHARS,
    Listed,
    cancelled,
    change_parts,
    heading,
    on_page,
    page_of,
    sections,
)
from privmem.bot.reply import DONE, GREEN, Button, Control, Menu, Reply
from privmem.bot.text import clipped, width
from privmem.bot.turn import Interaction, Turn, Where
from privmem.wording import say

PASTE_CHARS = 4000
FORM_SECONDS = 15 * 60
_PREVIEW = "import preview"


class PasteForm(discord.ui.Modal):
    """Unlike a command's option, a form keeps the line breaks of a pasted list."""

    def __init__(self, dispatcher: Dispatcher, locale: str, where: Where | None) -> None:
        super().__init__(title=say(locale, "paste-title"), timeout=FORM_SECONDS)
        self._dispatcher, self._where = dispatcher, where
        self._text: discord.ui.TextInput[PasteForm] = discord.ui.TextInput(
            custom_id="text", style=discord.TextStyle.paragraph, max_length=PASTE_CHARS
        )
        label, hint = say(locale, "paste-label"), say(locale, "paste-hint")
        self.add_item(discord.ui.Label(text=label, description=hint, component=self._text))

    async def on_submit(self, interaction: Interaction) -> None:  # type: ignore[override]
        await self._dispatcher.answer(interaction, partial(preview, text=self._text.value, where=self._where))


async def unpaused_settings(turn: Turn) -> PersonSettings:
    settings = await turn.memory.settings(turn.user)
    if settings.paused:
        raise Refused("error-paused")
    return settings


async def preview(turn: Turn, text: str | None, where: Where | None, file: discord.Attachment | None = None) -> Reply:
    if file and text is not None:
        raise Refused("refusal-import-both")
    settings = await unpaused_settings(turn)
    data = await _download(file) if file else text or ""
    place = turn.resolve(where) if where else settings.default_place
    change = cast(Preview, await turn.memory.import_(turn.user, data, place=place, dry_run=True))
    return _Offer(data, place, change, settings.has_record).page(turn)


@dataclass(frozen=True, repr=False)
class _Offer:
    data: bytes | str
    place: Place | None
    change: Preview
    had_record: bool
    declined: frozenset[str] = frozenset()

    def page(self, turn: Turn) -> Reply:
        change, notes = self.change, self._notes(turn)
        rows: list[Listed] = []
        for heading_id, facts in change_parts(change).items():
            rows += product([turn.say(heading_id)], facts)
        for reason in change.skipped:
            title = turn.say("import-left-out", reason=turn.say(reason))
            rows += [(title, clipped(out.text, EXCERPT_CHARS)) for out in change.left_out if out.reason == reason]
        marked = dict.fromkeys(self.declined, "mark-declined")
        page = page_of(turn, rows, self._again, marked, PAGE_CHARS - width("\n".join(notes)))
        lines, controls = [*page.lines, *notes], page.buttons
        if self._is_worthwhile(frozenset()):
            lines.insert(0, turn.say("import-preview"))
            controls += self._controls(turn, [fact for fact in page.facts if fact.id in change.lines])
        turn.controls.drop_tagged(turn.user, _PREVIEW)  # Each holds a whole file, so a member has only one.
        return Reply(self._title(turn), lines, controls, footer=page.footer, tag=_PREVIEW)

    def _is_worthwhile(self, declined: frozenset[str]) -> bool:
        change = self.change
        return bool(change.restricted) or any(fact.id not in declined for fact in change.added + change.outdated)

    def _title(self, turn: Turn) -> str:
        if not self._is_worthwhile(self.declined):
            return turn.say("import-all-declined" if self.declined else "import-nothing-title")
        return _title(turn, "import-question", sum(fact.id not in self.declined for fact in self.change.added))

    def _notes(self, turn: Turn) -> list[str]:
        change = self.change
        unshown = Counter(change.skipped) - Counter(each.reason for each in change.left_out)
        notes = _notes(turn, change, "import-not-shown", unshown)
        if self.place is None and any(fact.place == DM and not fact.sensitive for fact in change.added):
            notes += ["", turn.say("import-for-dms")]
        if self.declined and (change.removed or change.hidden or change.outdated):
            notes += ["", turn.say("import-declined-note")]
        return notes

    def _controls(self, turn: Turn, facts: list[Fact]) -> list[Control]:
        here = {fact.id for fact in facts}

        async def decline(turn: Turn) -> Reply:
            declined = (self.declined - here).union(here.intersection(turn.chosen))
            return await replace(self, declined=declined)._again(turn)

        labels, is_idle = fact_labels(turn, facts), not self._is_worthwhile(self.declined)
        menu = Menu(turn.say("menu-decline"), labels, on_page(turn.page, decline), several=True, chosen=self.declined)
        go_ahead = Button(turn.say("button-import"), self._import, GREEN, disabled=is_idle)
        return [*([menu] if facts else []), go_ahead, turn.button("button-cancel", cancelled)]

    async def _again(self, turn: Turn) -> Reply:
        if self.had_record:  # The preview lists facts of that record too.
            await refuse_if_erased(turn)
        return self.page(turn)

    async def _import(self, turn: Turn) -> Reply:
        change = await turn.memory.import_(
            turn.user, self.data, place=self.place, preview=self.change, without=self.declined
        )
        lines = sections(turn, change_parts(change)) + _notes(turn, change, "import-skipped", change.skipped)
        lines += [] if self.had_record else welcome(turn)
        reply = Reply(_title(turn, "import-done", len(change.added)), lines, undo_button(turn, change), DONE)
        return asking(turn, reply, change.doubtful)


def _title(turn: Turn, message_id: str, count: int) -> str:
    """An import may bring only settings, or facts that have been replaced."""
    return turn.say(message_id, count=count) if count else turn.say(f"{message_id}-no-facts")


async def _download(file: discord.Attachment) -> bytes:
    # Only what may be an export is worth fetching when it is large. The library checks that it is one.
    if file.size > (privmem.MAX_EXPORT_BYTES if file.filename.lower().endswith(".json") else privmem.MAX_IMPORT_BYTES):
        raise Refused("import-too-large", megabytes=privmem.MAX_IMPORT_MEGABYTES)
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
