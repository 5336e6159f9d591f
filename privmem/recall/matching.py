"""Finding one piece of a query in facts' terms: as it is, as a related or misspelt word, or as a word's beginning."""

from collections.abc import Sequence
from typing import Final

from rapidfuzz.distance import OSA, Prefix

_TYPO: Final = 0.7
_RELATIVE: Final = 0.5
_SHORTEST_LOOSE: Final = 4  # Shorter words are one slip away from too many others.
_LONGEST_ENDING: Final = 4


class Needle:
    """Text that a fact's terms must hold exactly.

    Terms that hold neither `head` nor `tail` cannot match, which rules most out without a call.
    """

    __slots__ = ("head", "tail", "text", "weight")

    def __init__(self, text: str, weight: float = 1.0) -> None:
        self.text = self.head = self.tail = text
        self.weight = weight

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        """The facts that match, by index, each with its closeness up to 1. `everything` is `terms` joined."""
        return _holders(self.text, terms, 1.0)


class Word(Needle):
    """A stem, which also matches its relatives ("photo", "photography") and, failing itself, a near spelling."""

    __slots__ = ("_root", "_word")

    def __init__(self, word: str, root: str) -> None:
        super().__init__(f" {root} ")
        self._word, self._root = word, root
        if len(root) >= _SHORTEST_LOOSE and root.isalpha():
            # One slip leaves either the half before the middle letter, or the half after it, as it was.
            middle = len(root) // 2
            self.head = f" {root[: min(middle, _SHORTEST_LOOSE)]}"
            self.tail = f"{root[middle + 1 :]} " if len(root) > _SHORTEST_LOOSE else f"{root[middle:]} "

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        exact = self.text in everything
        found: dict[int, float] = {}
        for term in self._candidates(everything):
            if term == self._root:
                continue
            if not exact and self._misspells(term):
                found |= _holders(f" {term} ", terms, _TYPO)
            elif self._is_related_to(term):
                found = _holders(f" {term} ", terms, _RELATIVE) | found
        return found | _holders(self.text, terms, 1.0) if exact else found

    def _candidates(self, everything: str) -> set[str]:
        """The terms that begin with `head` or end with `tail`."""
        if self.head == self.text:
            return set()
        beginning, ending = self.head[1:], self.tail[:-1]
        return {beginning + rest.partition(" ")[0] for rest in everything.split(self.head)[1:]} | {
            rest.rpartition(" ")[2] + ending for rest in everything.split(self.tail)[:-1]
        }

    def _is_related_to(self, term: str) -> bool:
        shorter = min(len(term), len(self._root))
        return shorter >= _SHORTEST_LOOSE and Prefix.similarity(term, self._root) >= min(shorter, 6)

    def _misspells(self, term: str) -> bool:
        word, root = self._word, self._root
        slips = OSA.distance(term, root)
        if len(term) < _SHORTEST_LOOSE:
            return False
        if len(term) > 5 or len(root) > 5:
            # A slip can keep the stemmer from cutting the word where it would have: "chocloate" against "chocol".
            cut = len(term) > 5 and 0 < len(word) - len(term) <= _LONGEST_ENDING
            return slips <= (2 if len(root) > 8 else 1) or (cut and OSA.distance(term, word[: len(term)]) == 1)
        # Among short words a changed letter mostly makes another word ("cook", "cool"), so the shortest forgive none.
        changed = len(term) == len(root) == _SHORTEST_LOOSE and sorted(term) != sorted(root)
        return slips == 1 and term[0] == root[0] and not changed


class Beginning(Word):
    """A word that is still being typed."""

    __slots__ = ()

    def __init__(self, word: str, root: str) -> None:
        super().__init__(word, root)
        self.head = self.head if self.head != self.text else f" {word[0]}"

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        word = self._word
        found = super().find(terms, everything)
        # The typist may be past the end of the stem: "runni" is on its way to "running", which is held as "run".
        for end in range(max(3, len(word) - _LONGEST_ENDING), len(word)):
            for term in (word[:end], f"{word[:end]}e"):
                if f" {term} " in everything:
                    found = _holders(f" {term} ", terms, _RELATIVE) | found
        return found | _holders(f" {word}", terms, 0.9) | _holders(self.text, terms, 1.0)


def _holders(text: str, terms: Sequence[str], closeness: float) -> dict[int, float]:
    return {at: closeness for at, held in enumerate(terms) if text in held}
