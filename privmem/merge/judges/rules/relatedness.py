"""Knowing when two facts have nothing to do with each other, whatever another judge says."""

from typing import Final

from privmem.merge.judges.rules.claims import MEMBER, OPAQUE, STYLES, UNKNOWN, Claim, Reading
from privmem.merge.judges.rules.language import language
from privmem.text.meanings import meanings

_FAMILIES: Final = (
    frozenset({"name", "called"}),
    frozenset({"home", "dwelling", "timezone"}),
    frozenset({"origin", "birthplace"}),
    frozenset({"age", "birthday", "birth_year", "sign"}),
    frozenset({"job", "employer", "field", "school"}),
    frozenset({"gender", "pronouns"}),
    frozenset({"status", "have", "count"}),
    frozenset({"like", "prefer", "favourite", "diet", "allergy", "habit"}),
    STYLES - {"language"} | {"prefer", "habit"},
)
_OPEN_ENDED: Final = OPAQUE | {"do", "is", "can", "wish", "allowed", "setting", "choice", "tie", "underway"}
"""Attributes so broad that they may bear on any other: "I'm homeless", "I commute from Leeds"."""
_MOST_CLAIMS: Final = 32


def surely_unrelated(old: Reading, new: Reading) -> bool:
    """Whether the rules understand enough of both facts to know that they cannot conflict."""
    # A pet's name says nothing that having the pet does not.
    held, told = ([c for c in fact.claims if not (c.implied and _is_pets_name(c))] for fact in (old, new))
    if not (0 < len(held) <= _MOST_CLAIMS and 0 < len(told) <= _MOST_CLAIMS):
        return False
    people = _people(old) | _people(new) | {MEMBER}
    return all(_are_unrelated(first, second, people) for first in held for second in told)


def _is_pets_name(claim: Claim) -> bool:
    return claim.attribute == "name" or (claim.attribute, claim.of) == ("tie", ("pet",))


def _people(reading: Reading) -> set[str]:
    """The subjects that are surely someone other than the member. A bare name might be the member's own."""
    return {
        claim.subject
        for clause in reading.clauses
        for claim in clause.claims[:1]
        if any(
            word.classes & {"kin", "pet", "person"} for word in language(clause.language).words(clause.subject_wording)
        )
    }


def _attribute(claim: Claim) -> str:
    """Playing, eating or drinking something is narrower than doing in general."""
    is_habit = claim.attribute == "do" and not meanings().habits.isdisjoint(claim.limit)
    return "habit" if is_habit else claim.attribute


def _are_unrelated(old: Claim, new: Claim, people: set[str]) -> bool:
    attributes = {_attribute(old), _attribute(new)}
    if UNKNOWN in (old.subject, new.subject) or attributes & OPAQUE:
        return False
    if old.subject != new.subject:
        shares_word = not set(old.subject.split()).isdisjoint(new.subject.split())
        concerns_having = bool(attributes & {"status", "have", "count"})
        return {old.subject, new.subject} <= people and not shares_word and not concerns_having
    if attributes & _OPEN_ENDED:
        return False
    if len(attributes) == 2 and not any(attributes <= family for family in _FAMILIES):
        return True
    if attributes == {"favourite"}:
        return set(old.of).isdisjoint(new.of) and old.of[-1].isascii() == new.of[-1].isascii()
    if attributes <= {"like", "favourite"} or attributes <= {"have", "count"}:
        if old.implied and new.implied and not (old.denied or new.denied):
            return True  # A cat and a dog both imply a pet, which sets neither against the other.
        return old.denied == new.denied and set(old.of + old.value).isdisjoint(new.of or new.value)
    return False
