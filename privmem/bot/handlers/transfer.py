"""`/memory export` and `/memory import`. No file ever touches the disk."""

import asyncio
import io
import zipfile
from functools import partial

import aiohttp
import discord

from privmem import DM, MAX_EXPORT_BYTES, MAX_IMPORT_BYTES, MAX_IMPORT_MEGABYTES, Change, Place, Refused
from privmem.bot.dispatcher import Dispatcher, contained
from privmem.bot.handlers.asking import asking, settle_own
from privmem.bot.handlers.saving import undo_button
from privmem.bot.layout import cancelled, change_lines, heading
from privmem.bot.reply import DONE, Button, Reply
from privmem.bot.turn import Interaction, Turn, Where
from privmem.wording import say
from privmem.wording.readable import readable_export

PASTE_CHARS = 4000
FORM_SECONDS = 15 * 60


async def export(turn: Turn) -> Reply:
    document = await turn.memory.export(turn.user)
    files = await asyncio.to_thread(_export_files, document, turn.locale, turn.interaction.filesize_limit)
    attachments = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
    return Reply(turn.say("export-title"), [turn.say("export-body"), "", turn.say("export-link")], files=attachments)


def _export_files(document: bytes, locale: str, most_bytes: int) -> dict[str, bytes]:
    files = {"privmem-export.json": document, "privmem-export.txt": readable_export(document, locale).encode()}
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
    with contained("A form"):
        await interaction.response.send_modal(_PasteForm(dispatcher, str(interaction.locale.value), where))


async def preview(turn: Turn, file: discord.Attachment | None, text: str | None, where: Where | None) -> Reply:
    if file and text is not None:
        raise Refused("refusal-import-both")
    data = await _download(file) if file else text or ""
    place = turn.resolve(where) if where else None
    had_record = (await turn.memory.settings(turn.user)).has_record
    change = await turn.memory.import_(turn.user, data, place=place, dry_run=True)
    if not (change.added or change.outdated or change.restricted):
        return Reply(turn.say("import-nothing-title"), _outcome(turn, change))
    lines = [turn.say("import-preview"), *_outcome(turn, change)]
    if where is None and any(fact.place == DM and not fact.sensitive for fact in change.added):
        lines += ["", turn.say("import-for-dms")]
    go_ahead = partial(_import, data=data, place=place, preview=change, had_record=had_record)
    buttons = [
        Button(turn.say("button-import"), go_ahead, discord.ButtonStyle.success),
        Button(turn.say("button-cancel"), cancelled),
    ]
    title = turn.say("import-question", count=len(change.added))
    return Reply(title, lines, buttons, slot="import")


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
    lines = _outcome(turn, change)
    if not had_record:
        turn.controls.drop_recordless(turn.user)
        lines += ["", turn.say("save-welcome")]
    reply = Reply(turn.say("import-done", count=len(change.added)), lines, undo_button(turn, change), DONE)
    return asking(turn, reply, change.doubtful, settle_own)


def _outcome(turn: Turn, change: Change) -> list[str]:
    lines = change_lines(turn, change)
    if change.skipped:
        lines += heading(turn.say("import-skipped"))
        lines += [f"• {turn.say(reason)} ×{count}" for reason, count in change.skipped.items()]
    if change.restricted:
        lines += [*heading(turn.say("import-settings")), *(f"• {turn.say(each)}" for each in change.restricted)]
    return [*lines, "", turn.say("import-confined")] if change.confined else lines
