"""Keeps contact details from a model, and puts them back into its answer."""

import re


class Masks:
    """The placeholders of one model request."""

    def __init__(self) -> None:
        self._placeholders: dict[str, str] = {}

    def hide(self, text: str) -> str:
        """Replace each contact detail with its placeholder."""
        return re.sub(r"\[contact\d+\]|[\w.+-]+@[\w.-]+\w|\+?\d[\d -]{7,}\d", self._placeholder, text)

    def reveal(self, text: str) -> str:
        """Put back what `hide` took out."""
        values = {placeholder: value for value, placeholder in self._placeholders.items()}
        return re.sub(r"\[contact\d+\]", lambda found: values.get(found[0], found[0]), text)

    def _placeholder(self, found: re.Match[str]) -> str:
        return self._placeholders.setdefault(found[0], f"[contact{len(self._placeholders) + 1}]")
