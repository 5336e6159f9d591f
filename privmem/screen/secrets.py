"""Refuses text that holds a secret."""

import re

from privmem.errors import Refused


def refuse_secrets(text: str) -> None:
    """Raise `Refused`, naming the kind of secret and none of the text."""
    from stdnum import luhn

    if re.search(r"(?i)password(?: is|:) \S*\d", text):
        raise Refused("secret-password")
    if any(luhn.is_valid(re.sub(r"\D", "", run)) for run in re.findall(r"\b(?:\d[ -]?){12,15}\d\b", text)):
        raise Refused("secret-card")
