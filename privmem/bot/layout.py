"""The pieces that replies are made of: lists of facts, pages, and questions."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol, TypeVar

import discord

from privmem import Change, Fact, Profile
from privmem.bot.reply import CAUTION, CHOICE_CHARS, Button, Control, Handler, Reply
from privmem.bot.text import chip, clipped, escaped, timestamp, width
from privmem.bot.turn import Turn

T = TypeVar("T")

ITEMS_PER_PAGE = 15
PAGE_CHARS = 5400
"""Discord allows 6,000 in all of a message's embeds, and titles, headings and notes need the rest."""
LABEL_CHARS = 150
SECTION_CHARS = 750
EXCERPT_CHARS = 200


class PageHandler(Protocol):
    def __call__(self, turn: Turn, *, page: int) -> Awaitable[Reply]: ...


@dataclass(frozen=True, repr=False)
class Page(Generic[T]):
    items: Sequence[T]
    buttons: list[Control]
    footer: str | None


def page_starts(sizes: Iterable[int], page_chars: int) -> list[int]:
    starts, room = [0], page_chars
    for at, size in enumerate(sizes):
        if at > starts[-1] and (size > room or at - starts[-1] == ITEMS_PER_PAGE):
            starts.append(at)
            room = page_chars
        room -= size
    return starts


def page_of(
    turn: Turn,
    items: Sequence[T],
    page: int,
    handler: PageHandler,
    most_chars: Callable[[T], int],
    room: int = PAGE_CHARS,
) -> Page[T]:
    """Cut by an upper bound on each item's size, so that only the page that is shown has to be worded."""
    starts = page_starts(map(most_chars, items), room)
    last = len(starts) - 1
    if not last:
        return Page(items, [], None)
    page = min(page, last)
    targets = {"first": 0, "previous": max(page - 1, 0), "next": min(page + 1, last), "last": last}
    buttons: list[Control] = [
        Button(turn.say(f"button-{name}"), partial(handler, page=target), disabled=target == page, turns_page=True)
        for name, target in targets.items()
        if last > 1 or name in ("previous", "next")
    ]
    shown = items[starts[page] : [*starts, len(items)][page + 1]]
    return Page(shown, buttons, turn.say("page-number", page=page + 1, pages=last + 1))


def fact_chars(fact: Fact) -> int:
    return 2 * len(fact.text) + LABEL_CHARS


def fact_lines(turn: Turn, fact: Fact, *, placed: bool = True, mark: str | None = None) -> list[str]:
    """The whole fact. A long one has its labels on a line of their own, which can overflow into the next embed."""
    text, labels = f"• {escaped(fact.text)}", _labels(turn, fact, placed=placed)
    labels = f"{labels} **{turn.say(mark)}**".lstrip() if mark else labels
    return [text, labels] if labels and len(text) > PAGE_CHARS // 2 else [f"{text} {labels}".rstrip()]


def marks(profile: Profile) -> dict[str, str]:
    """The message that flags a fact, by its id."""
    return {f.id: "mark-hidden" for f in profile.hidden} | {f.id: "mark-doubtful" for f in profile.doubtful}


def excerpt(turn: Turn, fact: Fact, chars: int = EXCERPT_CHARS, *, placed: bool = True) -> str:
    return f"• {escaped(clipped(fact.text, chars))} {_labels(turn, fact, placed=placed)}".rstrip()


def _labels(turn: Turn, fact: Fact, *, placed: bool) -> str:
    labels = [chip(turn.place_name(fact.place))] if placed else []
    if fact.learned:
        labels.append(f"({turn.say('fact-learned')})")
    if fact.expires_at:
        labels.append(f"({turn.say('fact-until', at=timestamp(fact.expires_at))})")
    return " ".join(labels)


def choice_label(text: str, label: str) -> str:
    """For autocomplete and menus, where Discord reads no Markdown."""
    return f"{clipped(text, CHOICE_CHARS - width(label) - 3)} · {label}"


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


def section(turn: Turn, heading_id: str, facts: Sequence[Fact], *, placed: bool = True) -> list[str]:
    return [*heading(turn.say(heading_id)), *listing(turn, facts, placed=placed)] if facts else []


def new_facts(change: Change) -> list[Fact]:
    kept = {fact.id for fact in change.kept}
    return [fact for fact in change.added if fact.id not in kept]


def change_parts(change: Change) -> dict[str, list[Fact]]:
    """By the id of each part's heading."""
    return {"change-added": new_facts(change), "change-known": change.known} | _side_effects(change)


def change_lines(turn: Turn, change: Change, *, placed: bool = True) -> list[str]:
    return _sections(turn, change_parts(change), placed=placed)


def side_effects(turn: Turn, change: Change, *, placed: bool = True) -> list[str]:
    """What a change did to facts other than the one that was asked about."""
    return _sections(turn, _side_effects(change), placed=placed)


def _side_effects(change: Change) -> dict[str, list[Fact]]:
    return {
        "change-replaced": change.removed,
        "change-kept": change.kept,
        "change-hidden": change.hidden,
        "change-outdated": change.outdated,
    }


def _sections(turn: Turn, parts: Mapping[str, Sequence[Fact]], *, placed: bool) -> list[str]:
    return [line for heading_id, facts in parts.items() for line in section(turn, heading_id, facts, placed=placed)]


async def cancelled(turn: Turn, controls: Sequence[Control] = ()) -> Reply:
    return Reply(turn.say("cancelled-title"), [turn.say("cancelled-body")], controls)


def question(
    turn: Turn, title: str, lines: Sequence[str], yes: str, handler: Handler, *others: Control, no: Handler = cancelled
) -> Reply:
    """Ask before something that cannot be taken back."""
    confirm, cancel = Button(yes, handler, discord.ButtonStyle.danger), Button(turn.say("button-cancel"), no)
    return Reply(title, lines, [*others, confirm, cancel], CAUTION)
