"""`/memory export` and `/memory import`. No file ever touches the disk."""

import asyncio
import io
import zipfile
from functools import partial
from itertools import groupby

import aiohttp
import discord

from privmem import DM, MAX_EXPORT_BYTES, MAX_IMPORT_BYTES, MAX_IMPORT_MEGABYTES, Change, PersonSettings, Place, Refused
from privmem.bot.dispatcher import Dispatcher
from privmem.bot.handlers.asking import asking, settle_own
from privmem.bot.handlers.saving import undo_button
from privmem.bot.handlers.settings import refuse_if_erased
from privmem.bot.layout import (
    PAGE_CHARS,
    cancelled,
    change_lines,
    change_parts,
    fact_chars,
    fact_lines,
    heading,
    page_of,
)
from privmem.bot.reply import DONE, Button, Handler, Reply
from privmem.bot.text import width
from privmem.bot.turn import Interaction, Turn, Where
from privmem.wording import say
from privmem.wording.readable import readable_export

PASTE_CHARS = 4000
FORM_SECONDS = 15 * 60


async def export(turn: Turn) -> Reply:
    document = await turn.memory.export(turn.user)
    files = await asyncio.to_thread(_export_files, turn, document)
    attachments = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
    return Reply(turn.say("export-title"), [turn.say("export-body"), "", turn.say("export-link")], files=attachments)


def _export_files(turn: Turn, document: bytes) -> dict[str, bytes]:
    copy, most_bytes = readable_export(document, turn.locale, turn.server_name), turn.interaction.filesize_limit
    files = {"privmem-export.json": document, "privmem-export.txt": copy.encode()}
    if sum(map(len, files.values())) <= most_bytes:
        return files
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    if packed.tell() > most_bytes:
        raise Refused("refusal-export-too-big")
    return {"privmem-export.zip": packed.getvalue()}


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
    change = await turn.memory.import_(turn.user, data, place=place, dry_run=True)
    if not (change.added or change.outdated or change.restricted):
        return Reply(turn.say("import-nothing-title"), change_lines(turn, change) + _notes(turn, change))
    notes = _notes(turn, change)
    if place is None and any(fact.place == DM and not fact.sensitive for fact in change.added):
        notes += ["", turn.say("import-for-dms")]
    go_ahead = partial(_import, data=data, place=place, preview=change, had_record=settings.has_record)
    return _preview_page(turn, change, notes, go_ahead, 0, had_record=settings.has_record)


def _preview_page(
    turn: Turn, change: Change, notes: list[str], go_ahead: Handler, page: int, *, had_record: bool
) -> Reply:
    async def turn_to(turn: Turn, *, page: int) -> Reply:
        if had_record:  # The preview lists facts of that record too.
            await refuse_if_erased(turn)
        return _preview_page(turn, change, notes, go_ahead, page, had_record=had_record)

    items = [(heading_id, fact) for heading_id, facts in change_parts(change).items() for fact in facts]
    room = PAGE_CHARS - width("\n".join(notes))
    shown = page_of(turn, items, page, turn_to, lambda item: fact_chars(item[1]), room)
    lines = [turn.say("import-preview")]
    for heading_id, same in groupby(shown.items, key=lambda item: item[0]):
        lines += [*heading(turn.say(heading_id)), *(line for _, fact in same for line in fact_lines(turn, fact))]
    buttons = [
        *shown.buttons,
        Button(turn.say("button-import"), go_ahead, discord.ButtonStyle.success),
        Button(turn.say("button-cancel"), cancelled),
    ]
    return Reply(_title(turn, "import-question", change), lines + notes, buttons, footer=shown.footer, slot="import")


def _title(turn: Turn, message_id: str, change: Change) -> str:
    """An import may bring only settings, or facts that have been replaced."""
    return turn.say(message_id, count=len(change.added)) if change.added else turn.say(f"{message_id}-no-facts")


async def _download(file: discord.Attachment) -> bytes:
    # Only what may be an export is worth fetching when it is large. The library checks that it is one.
    if file.size > (MAX_EXPORT_BYTES if file.filename.lower().endswith(".json") else MAX_IMPORT_BYTES):
        raise Refused("import-too-large", megabytes=MAX_IMPORT_MEGABYTES)
    try:
        return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
        raise Refused("refusal-download") from None


async def _import(turn: Turn, data: bytes | str, place: Place | None, preview: Change, *, had_record: bool) -> Reply:
    change = await turn.memory.import_(turn.user, data, place=place, preview=preview)
    lines = change_lines(turn, change) + _notes(turn, change)
    if not had_record:
        turn.controls.drop_recordless(turn.user)
        lines += ["", turn.say("save-welcome")]
    reply = Reply(_title(turn, "import-done", change), lines, undo_button(turn, change), DONE)
    return asking(turn, reply, change.doubtful, settle_own)


def _notes(turn: Turn, change: Change) -> list[str]:
    lines: list[str] = []
    if change.skipped:
        lines += heading(turn.say("import-skipped"))
        lines += [f"• {turn.say(reason)} ×{count}" for reason, count in change.skipped.items()]
    if change.restricted:
        lines += [*heading(turn.say("import-settings")), *(f"• {turn.say(each)}" for each in change.restricted)]
    return [*lines, "", turn.say("import-confined")] if change.confined else lines
