"""`/memory erase`, `/memory export`, `/memory log` and `/memory privacy`."""

import asyncio
import io
import zipfile
from contextlib import suppress

import discord

from privmem import DamagedRecord, LogEntry, Memory, Receipt, Refused
from privmem.bot.layout import paging, question
from privmem.bot.reply import DONE, Reply
from privmem.bot.text import chip, clipped, escaped, timestamp
from privmem.bot.turn import Turn
from privmem.wording import role_name
from privmem.wording.notice import notice_for, receipt_text
from privmem.wording.readable import readable_export

MODEL_NAME_CHARS = 80
ENTRY_CHARS = 300


async def erase(turn: Turn) -> Reply:
    """Reads nothing first, so that a damaged record can be erased too."""

    async def go_ahead(turn: Turn) -> Reply:
        receipt = await erase_member(turn, turn.memory, turn.user)
        title = turn.say("erased-title" if receipt.existed else "erased-nothing-title")
        return Reply(title, [receipt_text(receipt, turn.locale)], colour=DONE)

    return question(turn, turn.say("erase-title"), [turn.say("erase-body")], "button-erase", go_ahead)


async def erase_member(turn: Turn, memory: Memory, member: int) -> Receipt:
    turn.controls.drop_member(member)  # First, so that no press lands between the erasure and this.
    return await memory.erase(member)


async def export(turn: Turn) -> Reply:
    """No file ever touches the disk."""
    document = await turn.memory.export(turn.user)
    files = await asyncio.to_thread(_export_files, turn, document)
    attachments = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
    return Reply(turn.say("export-title"), [turn.say("export-body"), "", turn.say("export-link")], files=attachments)


async def access_log(turn: Turn) -> Reply:
    entries = await turn.memory.access_log(turn.user)
    shown, buttons, footer = paging(turn, [ENTRY_CHARS] * len(entries), access_log)
    lines = [_entry(turn, entry) for entry in entries[shown]] or [turn.say("log-empty")]
    return Reply(turn.say("log-title"), lines, buttons, footer=footer)


async def privacy(turn: Turn) -> Reply:
    own_retention = None
    with suppress(DamagedRecord):  # The notice is for everyone.
        own_retention = (await turn.memory.settings(turn.user)).retention
    notice = await notice_for(turn.memory, turn.locale, own_retention)
    return Reply(turn.say("privacy-title"), [*turn.linked(notice).splitlines(), *turn.no_chat_note])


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


def _entry(turn: Turn, entry: LogEntry) -> str:
    who = escaped(clipped(entry.model, MODEL_NAME_CHARS) if entry.model else role_name(turn.locale, entry.role))
    parts = [timestamp(entry.at), f"**{who}**", turn.say(f"action-{entry.action}")]
    if entry.count > 1:
        parts.append(f"×{entry.count}")
    if entry.place is not None:
        parts.append(chip(turn.place_name(entry.place)))
    return " ".join(parts)
