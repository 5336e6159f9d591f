"""Keeps contact details from a model, and puts them back into its answer."""

from collections.abc import Iterable

from privmem.screen.contacts import Contact, find_contacts
from privmem.screen.patterns import lazy

_PLACEHOLDER = lazy(r"\[[A-Z]{2,7}_\d{1,9}\]")


class Masks:
    """The placeholders of one model request, such as `[EMAIL_1]`. One value always gets the same one."""

    def __init__(self) -> None:
        self._placeholders: dict[str, str] = {}
        self._values: dict[str, str] = {}

    def __repr__(self) -> str:
        return f"<Masks of {len(self._values)} values>"

    def hide(self, text: str) -> str:
        """Replace each contact detail with its placeholder."""
        # A placeholder that someone typed is hidden too, or `reveal` would turn it into another text's detail.
        typed = (Contact(*found.span(), "TEXT") for found in _PLACEHOLDER().finditer(text))
        pieces: list[str] = []
        position = 0
        for start, end, kind in _joined([*find_contacts(text), *typed]):
            pieces += text[position:start], self._placeholder(text[start:end], kind)
            position = end
        return "".join(pieces) + text[position:]

    def reveal(self, text: str) -> str:
        """Put back what `hide` took out. A placeholder that it never gave out stays as it is."""
        return _PLACEHOLDER().sub(lambda found: self._values.get(found[0], found[0]), text)

    def _placeholder(self, value: str, kind: str) -> str:
        placeholder = self._placeholders.setdefault(value, f"[{kind}_{len(self._values) + 1}]")
        self._values[placeholder] = value
        return placeholder


def _joined(contacts: Iterable[Contact]) -> list[Contact]:
    """In order, with those that overlap made one."""
    joined: list[Contact] = []
    for contact in sorted(contacts, key=lambda contact: (contact.start, -contact.end)):
        if joined and contact.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(contact.end, joined[-1].end))
        else:
            joined.append(contact)
    return joined
