"""The pieces that replies are made of: lists of facts, pages, and questions."""

from collections.abc import Awaitable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from privmem import Change, Fact, Profile
from privmem.bot.reply import CAUTION, RED, Button, Control, Handler, Reply
from privmem.bot.text import chip, clipped, escaped, timestamp, width
from privmem.bot.turn import Turn

ITEMS_PER_PAGE = 15
PAGE_CHARS = 5400
"""Discord allows 6,000 in all of a message's embeds, and titles, headings and notes need the rest."""
LABEL_CHARS = 150
SECTION_CHARS = 750
EXCERPT_CHARS = 200


Listed = tuple[str, Fact | str]
"""A heading, which may be empty, and a fact or someone's text to list under it."""


@dataclass(frozen=True, repr=False)
class Page:
    facts: list[Fact]
    lines: list[str]
    buttons: list[Control]
    footer: str | None


def page_of(
    turn: Turn, rows: Sequence[Listed], again: Handler, marked: Mapping[str, str], room: int = PAGE_CHARS
) -> Page:
    """The rows on `turn.page`. `again` is the handler that lists them, and `marked` is as from `marks`."""
    shown, buttons, footer = paging(turn, [most_chars(item) for _, item in rows], again, room)
    lines: list[str] = []
    for title, same in groupby(rows[shown], key=lambda row: row[0]):
        lines += heading(title) if title else []
        for _, item in same:
            lines += [f"• {escaped(item)}"] if isinstance(item, str) else fact_lines(turn, item, marked.get(item.id))
    return Page([item for _, item in rows[shown] if isinstance(item, Fact)], lines, buttons, footer)


def paging(
    turn: Turn, sizes: Sequence[int], again: Handler, room: int = PAGE_CHARS
) -> tuple[slice, list[Control], str | None]:
    """Which items are on `turn.page`, its buttons and its footer. Sizes are upper bounds, so only it gets worded."""
    starts = page_starts(sizes, room)
    last = len(starts) - 1
    if not last:
        return slice(None), [], None
    page = min(turn.page, last)
    targets = {"first": 0, "previous": max(page - 1, 0), "next": min(page + 1, last), "last": last}
    buttons: list[Control] = [
        Button(turn.say(f"button-{name}"), on_page(target, again), disabled=target == page, turns_page=True)
        for name, target in targets.items()
        if last > 1 or name in ("previous", "next")
    ]
    shown = slice(starts[page], [*starts, None][page + 1])
    return shown, buttons, turn.say("page-number", page=page + 1, pages=last + 1)


def on_page(page: int, handler: Handler) -> Handler:
    def turned(turn: Turn) -> Awaitable[Reply]:
        turn.page = page
        return handler(turn)

    return turned


def page_starts(sizes: Iterable[int], page_chars: int) -> list[int]:
    starts, room = [0], page_chars
    for at, size in enumerate(sizes):
        if at > starts[-1] and (size > room or at - starts[-1] == ITEMS_PER_PAGE):
            starts.append(at)
            room = page_chars
        room -= size
    return starts


def most_chars(item: Fact | str) -> int:
    return 2 * len(item if isinstance(item, str) else item.text) + LABEL_CHARS


def fact_lines(turn: Turn, fact: Fact, mark: str | None = None) -> list[str]:
    """The whole fact. A long one has its labels on a line of their own, which can overflow into the next embed."""
    text, labels = f"• {escaped(fact.text)}", _labels(turn, fact, placed=True)
    labels = f"{labels} **{turn.say(mark)}**".lstrip() if mark else labels
    return [text, labels] if labels and len(text) > PAGE_CHARS // 2 else [f"{text} {labels}".rstrip()]


def marks(*profiles: Profile) -> dict[str, str]:
    """The message that flags a fact, by its id."""
    hidden = {fact.id: "mark-hidden" for profile in profiles for fact in profile.hidden}
    return hidden | {fact.id: "mark-doubtful" for profile in profiles for fact in profile.doubtful}


def excerpt(turn: Turn, fact: Fact, chars: int = EXCERPT_CHARS, *, placed: bool = True) -> str:
    return f"• {escaped(clipped(fact.text, chars))} {_labels(turn, fact, placed=placed)}".rstrip()


def _labels(turn: Turn, fact: Fact, *, placed: bool) -> str:
    labels = [chip(turn.place_name(fact.place))] if placed and not turn.scope else []  # Shared memory has one place.
    if fact.learned:
        labels.append(f"({turn.say('fact-learned')})")
    if fact.expires_at:
        labels.append(f"({turn.say('fact-until', at=timestamp(fact.expires_at))})")
    return " ".join(labels)


def heading(text: str) -> list[str]:
    return ["", f"**{text}**"]


def listing(turn: Turn, facts: Sequence[Fact], room: int = SECTION_CHARS, *, placed: bool = True) -> list[str]:
    """As many excerpts as fit in `room`, and a count of the rest."""
    lines: list[str] = []
    for fact in facts[:ITEMS_PER_PAGE]:
        line = excerpt(turn, fact, placed=placed)
        room -= width(line) + 1
        if lines and room < 0:
            break
        lines.append(line)
    more = len(facts) - len(lines)
    return [*lines, turn.say("list-more", count=more)] if more else lines


def sections(turn: Turn, parts: Mapping[str, Sequence[Fact]], *, placed: bool = True) -> list[str]:
    """Each part that has facts, under the heading that its key is the id of."""
    lines: list[str] = []
    for heading_id, facts in parts.items():
        lines += [*heading(turn.say(heading_id)), *listing(turn, facts, placed=placed)] if facts else []
    return lines


def new_facts(change: Change) -> list[Fact]:
    kept = {fact.id for fact in change.kept}
    return [fact for fact in change.added if fact.id not in kept]


def change_parts(change: Change) -> dict[str, list[Fact]]:
    """By the id of each part's heading."""
    return {"change-added": new_facts(change), "change-known": change.known} | side_effects(change)


def side_effects(change: Change) -> dict[str, list[Fact]]:
    """What a change did to facts other than the one that was asked about."""
    return {
        "change-replaced": change.removed,
        "change-kept": change.kept,
        "change-hidden": change.hidden,
        "change-outdated": change.outdated,
    }


async def cancelled(turn: Turn, controls: Sequence[Control] = ()) -> Reply:
    return Reply(turn.say("cancelled-title"), [turn.say("cancelled-body")], controls)


def question(
    turn: Turn, title: str, lines: Sequence[str], yes_id: str, yes: Handler, *others: Control, no: Handler = cancelled
) -> Reply:
    """Ask before something that cannot be taken back."""
    return Reply(title, lines, [*others, turn.button(yes_id, yes, RED), Button(turn.say("button-cancel"), no)], CAUTION)
