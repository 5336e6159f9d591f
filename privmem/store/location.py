"""Where a store lives: finding it, making it, and replacing it whole for a restore or a rotation."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager

from privmem.store.base import Store

FirstMeta = Callable[[], dict[str, bytes]]

IN_USE = "A bot or another command is using the store. Stop it, on every host, and try again."
IN_MAINTENANCE = "The store is being restored, or its key is being rotated. Start again when that has finished."


class Location(ABC):
    """Every open store shares a lock that dies with its process, and `alone` takes that lock from all of them."""

    name: str
    """For messages: "in /var/lib/privmem"."""

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def open(self, key: bytes, first_meta: FirstMeta | None = None) -> Store:
        """With `first_meta`, make the store if there is none. A copy that a killed process left staged is removed."""

    @abstractmethod
    def creating(self) -> AbstractContextManager[object]:
        """Wait for any other process that is making the store."""

    @abstractmethod
    def alone(self) -> AbstractContextManager[None]:
        """Keep every other process out, or refuse if one is in. What is still staged at the end is removed."""

    @abstractmethod
    def stage(self, key: bytes, first_meta: FirstMeta) -> Store:
        """A new store beside the real one. Only while `alone`."""

    @abstractmethod
    def swap(self) -> None:
        """Put the staged store in the real one's place, in one step. Both must be scrubbed and closed."""
