"""Everything that privmem raises. No error holds a person's text or id."""

from privmem.wording import say


class PrivmemError(Exception):
    """The base of all privmem's errors."""


class SetupError(PrivmemError):
    """The operator has something to put right: a key, a setting, a policy, a store or a backup."""


class WordedError(PrivmemError):
    """An error that a member may meet, and so one that every locale can put into words.

    `code` is the id of a message in `locales/`, and `details` are that message's variables.
    """

    def __init__(self, code: str, **details: str | int) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def message(self, locale: str = "en-US") -> str:
        """One sentence that names the cause and the next step."""
        return say(locale, self.code, **self.details)

    def __str__(self) -> str:
        return self.message()


class Refused(WordedError):
    """The input was turned down, and nothing changed."""


class StoreUnavailable(WordedError):
    """The store could not do the work: it is full, locked, unreachable or closed."""


class DamagedRecord(WordedError):
    """Something sealed does not open. The record can still be erased."""

    def __init__(self, code: str = "error-damaged") -> None:
        super().__init__(code)
