"""Refuses text that holds a secret."""

from privmem.errors import Refused
from privmem.screen.cards import holds_card
from privmem.screen.identifiers import find_identifier
from privmem.screen.keys import find_key
from privmem.screen.patterns import lazy
from privmem.screen.plain import plain
from privmem.screen.recovery import find_recovery_phrase
from privmem.screen.stated import find_stated, states_quoted_password

# Any five digits close together, or four split by letters. A year or an age alone is not worth a closer look.
_MANY_DIGITS = lazy(r"\d(?:(?:\D{0,5}\d){4}|\d{3}[A-Za-z]\b)")
_HARMLESS_NUMBER = lazy(r"""
    https?://[!-~]++ | \b[a-z]{2,20}\.(?:com|gg|net|org|tv|be|io|me)/[!-~]++
    | <(?:@[!&]?|\#|a?:\w{1,32}:|t:|/[\w -]{1,100}:)\d{1,20}(?::\w)?>
    | \b(?i:seed|uid|imei)(?:[ ]is|:)?[ ]-?\d{12,20}\b
""")


def refuse_secrets(text: str) -> None:
    """Raise `Refused`, naming the kind of secret and none of the text."""
    seen = plain(text)
    reason = find_key(seen) or find_stated(seen) or find_recovery_phrase(seen) or _find_number(seen)
    if reason := reason or _find_set_apart(text):
        raise Refused(reason)


def _find_set_apart(text: str) -> str | None:
    """A spoiler or a code span marks a value as quotation marks do: "my password is ||secret||"."""
    if "||" not in text and "`" not in text:
        return None
    quoted = plain(text.replace("||", '"').replace("`", '"'))
    return "secret-password" if states_quoted_password(quoted) else None


def _find_number(text: str) -> str | None:
    if not _MANY_DIGITS().search(text):
        return None
    text = _HARMLESS_NUMBER().sub("<>", text)
    return find_identifier(text) or ("secret-card" if holds_card(text) else None)
