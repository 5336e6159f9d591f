"""Merging with no model: read each fact into claims, and compare the claims. docs/merging.md tells how."""

from typing import Final

from privmem.merge.judges.rules.claims import MEMBER, NAMES, Reading
from privmem.merge.judges.rules.comparison import is_covered, is_exact_repeat, outdated
from privmem.merge.judges.rules.language import language
from privmem.merge.judges.rules.relatedness import surely_unrelated
from privmem.merge.judges.rules.remainders import locate, remainder
from privmem.merge.judges.rules.splitting import read, split
from privmem.merge.verdict import COMPATIBLE, CONTRADICTS, REPEATS, Relation, Verdict
from privmem.text import LANGUAGES

__all__ = ["VERSION", "Reading", "compare", "names_in", "read", "split", "surely_unrelated", "warm_up"]

VERSION: Final = 2
"""Raised whenever cues change, so that stored ones are made again."""


def compare(old: Reading, new: Reading) -> Verdict:
    """What the new fact means for the old one. In doubt, they are compatible."""
    if is_exact_repeat(old, new):
        return REPEATS
    untrue = outdated(old, new)
    if not untrue:
        return REPEATS if is_covered(old, new) else COMPATIBLE
    rest = remainder(old, untrue + old.withdrawn)
    if rest == "":
        return CONTRADICTS
    if rest is None or not _is_sound(read(rest), old, new):
        return COMPATIBLE
    return Verdict(Relation.CONTRADICTS, rest)


def names_in(text: str) -> list[str]:
    """The names that a fact affirms for the member, as they typed them. A surname alone is not one."""
    names = []
    reading = read(text)
    for clause in reading.clauses:
        as_typed = text[clause.start : clause.end]
        for claim in clause.claims:
            is_own = claim.attribute in NAMES and claim.subject == MEMBER and not (claim.denied or claim.of)
            if is_own and claim not in reading.withdrawn and (span := locate("".join(claim.value), as_typed)):
                names.append(as_typed[slice(*span)])
    return list(dict.fromkeys(names))


def warm_up() -> None:
    """Load and compile every language now, so that no save waits for it."""
    for name in LANGUAGES:
        language(name).compile_all()
    split("I like tea, and I'm 30. 我住在台北。")


def _is_sound(rest: Reading, old: Reading, new: Reading) -> bool:
    """A remainder must be rid of what was untrue, and must not have come to be about someone else."""
    subjects = {claim.subject for claim in old.claims}
    is_about_same = all(claim.subject in subjects or claim.attribute == "said" for claim in rest.claims)
    return is_about_same and not outdated(rest, new)
