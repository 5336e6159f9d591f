"""The notation in which a language file writes its patterns. docs/merging.md describes it."""

import re
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

_NOTATION = r"(?<!\(\?)<([!\w+]+)(?:([=:])((?:\(\?<|[^<>])*))?>|«|@([a-z_]+)"


class Slot(Struct, frozen=True):
    names: tuple[str, ...]
    """The attribute that it fills, then any that it implies; or the name of a detail or a flag."""
    constant: str | None = None


def expand(source: str, macros: Mapping[str, str]) -> str:
    """Write out each `@macro`, and make plain brackets capture nothing."""
    source = re.sub(r"@([a-z_]+)", lambda macro: f"(?:{expand(macros[macro[1]], macros)})", source)
    return re.sub(r"(?<!\\)\((?!\?)", "(?:", re.sub(r"\n *", "", source))


class Pattern:
    """One way to say something. It is compiled when a clause first needs it."""

    def __init__(self, source: str, macros: Mapping[str, str], *, has_subject: bool | None) -> None:
        self.has_subject = has_subject
        """Whether the clause must name its subject, must not, or (`None`) may do either."""
        self._source = source
        self._macros = macros

    @cached_property
    def compiled(self) -> tuple[re.Pattern[str], list[Slot]]:
        """The expression, and the slot of each of its groups in order."""
        slots: list[Slot] = []

        def group(notation: re.Match[str]) -> str:
            names, sign, body, macro = notation.groups()
            if macro:
                return f"(?:{write_out(self._macros[macro])})"
            slots.append(Slot(tuple((names or "cut").split("+")), body if sign == ":" else None))
            opening = f"(?P<slot{len(slots)}>"
            if names is None:
                return opening
            if sign == ":" or names.isupper():
                return f"{opening})"
            return f"{opening}{body or '@phrase'})"

        def write_out(source: str) -> str:
            return re.sub(_NOTATION, group, source).replace("»", ")")

        return re.compile(expand(write_out(self._source), self._macros)), slots
