"""Seeing one thing said with another value: "I wake up at 6", then "I wake up at 8 now".

The value is a number, or a word of a class named `one:...`. The other words are its frame, but for the light ones
and those in the class's name: under `one:drive car`, "I drive a Kia" and "I switched to a Ford" have one frame.
"""

from itertools import groupby
from typing import Final

from privmem.merge.judges.rules.claims import Claim, Firmness
from privmem.merge.judges.rules.language import Language
from privmem.merge.judges.rules.lexicon import ONE_OF, Word, terms

FRAMED: Final = frozenset({"do", "is", "have", "setting", "job", "field", "major"})
_NUMBER: Final = f"{ONE_OF}number"
_MOST_VALUES: Final = 3


def choices(claim: Claim, text: str, language: Language) -> list[Claim]:
    """A claim for each such value in the clause that made `claim`. It gives way only to a word of change."""
    words = [word for word in language.words(text) if "light" not in word.classes]
    runs: list[tuple[str, list[Word]]] = []
    for sort, run in groupby(words, _sort):
        if sort == _NUMBER and runs and runs[-1][0]:  # It belongs to the word before: "iPhone 15".
            runs[-1][1].extend(run)
        else:
            runs.append((sort, list(run)))
    values = [(sort, run) for sort, run in runs if sort]
    found = []
    for sort, value in values if len(values) <= _MOST_VALUES else ():
        understood = sort.removeprefix(ONE_OF).split()
        frame = [term for _, run in runs if run is not value for term in terms(run) if term not in understood]
        is_feature = claim.attribute == "have" and bool(claim.of)  # Eyes have one colour, whatever is said of change.
        if (sort == _NUMBER and not frame) or (claim.attribute == "have" and not (is_feature or "have" in understood)):
            continue
        found.append(
            Claim(
                claim.subject,
                "choice",
                terms(value),
                of=(sort, *frame),
                within=language.lexicon.broader(value[0].term),
                firmness=Firmness.FIRM if is_feature else Firmness.LOOSE,
                changed=claim.changed,
                implied=True,
            )
        )
    return found


def _sort(word: Word) -> str:
    if word.spelling[0].isdigit():
        return _NUMBER
    return max((name for name in word.classes if name.startswith(ONE_OF)), default="")
