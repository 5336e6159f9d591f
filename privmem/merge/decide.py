"""What a judge may say of a new fact and a held one, and the one function that decides between the judges."""

from enum import Enum, auto

from msgspec import Struct

from privmem.records.opaque import Opaque


class Relation(Enum):
    UNRELATED = auto()
    """The judge is sure that the two have nothing to do with each other."""
    COMPATIBLE = auto()
    """Both can be true, and the new fact adds something."""
    REPEATS = auto()
    """The held fact already says all that the new one says."""
    UNSURE = auto()
    """The held fact may be outdated. Both are kept, and the member is asked."""
    REPLACES = auto()
    """The new fact makes the held one, or part of it, untrue."""


class Verdict(Opaque, Struct, frozen=True):
    relation: Relation
    remainder: str | None = None
    """What a replaced fact also said and is still true, in its own words."""

    def __repr__(self) -> str:
        return f"<Verdict {self.relation.name}>"


UNRELATED = Verdict(Relation.UNRELATED)
COMPATIBLE = Verdict(Relation.COMPATIBLE)
REPEATS = Verdict(Relation.REPEATS)
UNSURE = Verdict(Relation.UNSURE)
REPLACES = Verdict(Relation.REPLACES)


def decide(rules: Verdict, reader: Verdict | None = None, llm: Verdict | None = None) -> Verdict:
    """An LLM that answered is believed. Without one, the reader decides where the rules are not sure of a conflict."""
    if rules == REPEATS:
        return rules
    if llm is not None:
        verdict = llm
    elif (reader == REPLACES and rules.relation is not Relation.REPLACES) or (reader == UNSURE and rules == COMPATIBLE):
        verdict = reader
    else:
        verdict = rules
    if verdict.relation is not Relation.REPLACES:
        return verdict
    if UNRELATED in (rules, reader):
        return UNSURE
    # Whoever saw that a part is still true is believed, since losing it would be the worse mistake.
    return rules if rules.remainder and not verdict.remainder else verdict
