"""`/memory erase`, `/memory log` and `/memory privacy`."""

from contextlib import suppress

from privmem import DamagedRecord, LogEntry, Memory, Receipt
from privmem.bot.layout import page_of, question
from privmem.bot.reply import DONE, Reply
from privmem.bot.text import chip, clipped, escaped, timestamp
from privmem.bot.turn import Turn
from privmem.wording import role_name
from privmem.wording.notice import privacy_notice, receipt_text

MODEL_NAME_CHARS = 80
ENTRY_CHARS = 300


async def ask_to_erase(turn: Turn) -> Reply:
    """Reads nothing first, so that a damaged record can be erased too."""
    return question(turn, turn.say("erase-title"), [turn.say("erase-body")], turn.say("button-erase"), _erase_own)


async def erase_member(turn: Turn, memory: Memory, member: int) -> Receipt:
    turn.controls.drop_member(member)  # First, so that no press lands between the erasure and this.
    return await memory.erase(member)


async def access_log(turn: Turn, *, page: int = 0) -> Reply:
    entries = await turn.memory.access_log(turn.user)
    shown = page_of(turn, entries, page, access_log, lambda _: ENTRY_CHARS)
    lines = [_entry(turn, entry) for entry in shown.items] or [turn.say("log-empty")]
    return Reply(turn.say("log-title"), lines, shown.buttons, footer=shown.footer)


async def privacy(turn: Turn) -> Reply:
    memory, own = turn.memory, None
    with suppress(DamagedRecord):  # The notice is for everyone.
        own = (await memory.settings(turn.user)).retention
    notice = privacy_notice(
        memory.policy,
        merge_models=memory.merge_models,
        chat_model=memory.chat_model,
        has_backups=await memory.has_backups(),
        erasure_reaches_storage=memory.erasure_reaches_storage,
        locale=turn.locale,
        own_retention=own,
    )
    return Reply(turn.say("privacy-title"), [*turn.linked(notice).splitlines(), *turn.no_chat_note])


async def _erase_own(turn: Turn) -> Reply:
    receipt = await erase_member(turn, turn.memory, turn.user)
    title = turn.say("erased-title" if receipt.existed else "erased-nothing-title")
    return Reply(title, [receipt_text(receipt, turn.locale)], colour=DONE)


def _entry(turn: Turn, entry: LogEntry) -> str:
    who = escaped(clipped(entry.model, MODEL_NAME_CHARS) if entry.model else role_name(turn.locale, entry.role))
    parts = [timestamp(entry.at), f"**{who}**", turn.say(f"action-{entry.action}")]
    if entry.count > 1:
        parts.append(f"×{entry.count}")
    if entry.place is not None:
        parts.append(chip(turn.place_name(entry.place)))
    return " ".join(parts)
