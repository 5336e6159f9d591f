"""What search asks of a sentence model."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from privmem.reader.running import Floats


@dataclass(frozen=True, repr=False)
class Encoded:
    """Vectors of any length: the whole text's, and each word's beside its spelling."""

    whole: "Floats"
    words: list[tuple[str, "Floats"]]


class Encoder(Protocol):
    """Blocking, and safe to use from several threads."""

    checksum: str
    """The same for the same model wherever it lies, and different once its vectors would be."""

    latin_only: bool

    def encode(self, text: str, *, query: bool) -> Encoded: ...
