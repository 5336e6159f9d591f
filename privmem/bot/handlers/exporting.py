"""`/memory export`. No file ever touches the disk."""

import asyncio
import io
import zipfile

import discord

from privmem import Refused
from privmem.bot.reply import Reply
from privmem.bot.turn import Turn
from privmem.wording.readable import readable_export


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
