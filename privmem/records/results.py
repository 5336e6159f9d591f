"""What a change to a person's facts returns, and the JSON shape of every result."""

from typing import Any, Literal

from msgspec import Struct, field, structs

from privmem.records.facts import Fact

Judge = Literal["model", "reader", "rules"]
"""The most able first."""


class Change(Struct, kw_only=True):
    """What one call did to a record."""

    id: str
    added: list[Fact] = field(default_factory=list)
    removed: list[Fact] = field(default_factory=list)
    known: list[Fact] = field(default_factory=list)
    merged_by: Judge = "rules"
    kept: list[Fact] = field(default_factory=list)
    """Those of `added` that are the part of a removed fact that is still true."""
    hidden: list[Fact] = field(default_factory=list)
    """Facts that it contradicts but may not retire: they belong to another place, or last longer."""
    doubtful: list[Fact] = field(default_factory=list)
    """Held facts that it may have outdated. They are kept, and `Memory.settle` takes the member's answer."""
    older: list[Fact] = field(default_factory=list)
    """Retired facts that a forgotten or reworded one had replaced. They can still be restored, or forgotten too."""
    outdated: list[Fact] = field(default_factory=list)
    """Facts stored as already retired, because something said later contradicts them."""
    known_here: list[Fact] = field(default_factory=list)
    """After a person's own save, what the bot now knows of them where they spoke."""
    skipped: dict[str, int] = field(default_factory=dict)
    """What an import left out: a count for each reason, which is a message id in `locales/`."""
    restricted: list[str] = field(default_factory=list)
    """The stricter settings that an import took over from an export, as message ids in `locales/`."""
    undoable: bool = False
    confined: bool = False
    """A sensitive topic was kept for DMs only, and not for the place asked for."""
    first_save: bool = False
    ask_consent: bool = False
    """The person is to be asked, this once, whether the merge model may be used."""


def as_json(result: Struct) -> dict[str, Any]:
    """The one JSON shape of a result. Places are strings, since many readers round numbers as large as Discord's."""

    def plain(name: str, value: object) -> object:
        if isinstance(value, list):
            return [plain(name, item) for item in value]
        if isinstance(value, Struct):
            return as_json(value)
        return str(value) if name.endswith("place") and value is not None else value

    return {name: plain(name, value) for name, value in structs.asdict(result).items() if not isinstance(value, bytes)}
