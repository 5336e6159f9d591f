"""The times that other programs write."""

import re
from contextlib import suppress
from datetime import UTC, datetime

_YEAR_FIRST = r"(\d{4})(?:\s?[-/.年]\s?(\d\d?)(?:\s?[-/.月]\s?(\d\d?)日?|月)?|年)?"
_IN_WORDS = r"(?:(\d\d?)(?:st|nd|rd|th)?[ -])?([a-z]{3})[a-z]{0,6}\.?[ -](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EPOCH = r"\d{9,13}(?:\.\d+)?"
_FIRST_MILLISECONDS = 10**11  # As seconds this would be the year 5138.


def read_time(value: object) -> datetime | None:
    """In UTC, which is also the zone of a time that names none. `None` if it is absent, impossible or ambiguous."""
    if isinstance(value, str | int | float):
        with suppress(ValueError, OverflowError, OSError):
            return _parsed(str(value).strip())
    return None


def in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _parsed(text: str) -> datetime:
    if re.fullmatch(_EPOCH, text):
        number = float(text)
        return datetime.fromtimestamp(number / 1000 if number >= _FIRST_MILLISECONDS else number, UTC)
    if found := re.fullmatch(_YEAR_FIRST, text):
        return datetime(int(found[1]), int(found[2] or 1), int(found[3] or 1), tzinfo=UTC)
    if found := re.fullmatch(_IN_WORDS, text.lower()):
        return datetime(int(found[4]), _MONTHS.index(found[2]) + 1, int(found[1] or found[3] or 1), tzinfo=UTC)
    return in_utc(datetime.fromisoformat(text))
