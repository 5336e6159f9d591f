"""What is checked before a text is stored or sent: secrets, sensitive topics and contact details."""

from privmem.screen.masks import Masks
from privmem.screen.secrets import refuse_secrets
from privmem.screen.topics import is_sensitive

__all__ = ["Masks", "is_sensitive", "refuse_secrets", "warm_up"]


def warm_up() -> None:
    """Compile the patterns and load the libraries now, so that no member's first save waits for them."""
    refuse_secrets("1")
    is_sensitive("a")
