"""What a new fact means for an old one. The rules and the model both answer in these terms."""

from enum import Enum, auto

from msgspec import Struct

from privmem.records.facts import Kind
from privmem.records.opaque import Opaque


class Relation(Enum):
    COMPATIBLE = auto()
    """Both can be true, and the new fact adds something. This is the answer in doubt."""
    REPEATS = auto()
    """The old fact already says all that the new one says."""
    CONTRADICTS = auto()
    """The new fact makes the old one, or part of it, untrue."""


class Verdict(Opaque, Struct, frozen=True):
    relation: Relation
    remainder: str | None = None
    """What a contradicted fact also said and is still true, in its own words."""

    def __repr__(self) -> str:
        return f"<Verdict {self.relation.name}>"


COMPATIBLE = Verdict(Relation.COMPATIBLE)
REPEATS = Verdict(Relation.REPEATS)
CONTRADICTS = Verdict(Relation.CONTRADICTS)


class Proposal(Opaque, Struct, frozen=True):
    """One fact that a model found in a statement, once code has checked the model's plan."""

    text: str
    kind: Kind
    verdicts: dict[str, Verdict]
    """By the id of the held fact. The rules judge every fact that is left out."""

    def __repr__(self) -> str:
        return f"<Proposal {self.kind}>"
