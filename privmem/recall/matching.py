"""Finding one piece of a query in facts' terms: as it is, as a related or misspelt word, or as a word's beginning."""

from collections.abc import Sequence
from typing import Final

from rapidfuzz.distance import OSA, Prefix

from privmem.folding import stem

_BEGUN: Final = 0.9
_TYPO: Final = 0.7
_RELATIVE: Final = 0.5

_SHORTEST_LOOSE: Final = 4  # Shorter words are one slip away from too many others.
_LONGEST_LOOSE: Final = 30
_SHARED_BY_RELATIVES: Final = 6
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

    __slots__ = ("_judged", "_root", "_word")

    def __init__(self, word: str, root: str) -> None:
        super().__init__(f" {root} ")
        self._word, self._root = word, root
        self._judged: dict[str, float] = {}
        if _SHORTEST_LOOSE <= len(root) <= _LONGEST_LOOSE and root.isalpha():
            # One slip leaves the letters before the middle one, or those after it, as they were.
            middle = len(root) // 2
            self.head = f" {root[: min(middle, 3)]}"
            self.tail = f"{root[min(middle + 1, len(root) - 2) :]} "

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        found = _holders(self.text, terms, 1.0) if self.text in everything else {}
        if self.head == self.text:
            return found
        spelt_as_meant = bool(found)
        for term in self._candidates(everything):
            if spelt_as_meant:
                closeness = _RELATIVE if term != self._root and self._is_related_to(term) else 0.0
            elif (closeness := self._judged.get(term, -1.0)) < 0:
                closeness = self._judged[term] = self._closeness(term)
            if closeness:
                _add(found, _holders(f" {term} ", terms, closeness))
        return found

    def _candidates(self, everything: str) -> set[str]:
        """The terms that begin with `head` or end with `tail`."""
        found = set()
        for rest in everything.split(self.head)[1:]:
            found.add(self.head[1:] + rest.partition(" ")[0])
        for rest in everything.split(self.tail)[:-1]:
            found.add(rest.rpartition(" ")[2] + self.tail[:-1])
        return found

    def _closeness(self, term: str) -> float:
        return _TYPO if self._misspells(term) else _RELATIVE if self._is_related_to(term) else 0.0

    def _is_related_to(self, term: str) -> bool:
        shorter = min(len(term), len(self._root), _SHARED_BY_RELATIVES)
        return shorter >= _SHORTEST_LOOSE and Prefix.similarity(term, self._root) >= shorter

    def _misspells(self, term: str) -> bool:
        root = self._root
        if len(term) >= _SHORTEST_LOOSE and OSA.distance(term, root) <= (2 if len(root) > 8 else 1):
            if max(len(term), len(root)) > 5:
                return True
            # Among short words a changed letter mostly makes another word: "cook", "book", "cool".
            changed = len(term) == len(root) == _SHORTEST_LOOSE and sorted(term) != sorted(root)
            if term[0] == root[0] and not changed:
                return True
        # A slip can keep the stemmer from cutting where it would have: "runnign" stays whole.
        return len(term) < len(self._word) and root.startswith(term[:3]) and term in stem(_repairs(self._word))


class Beginning(Word):
    """A word that is still being typed."""

    __slots__ = ()

    def __init__(self, word: str, root: str) -> None:
        super().__init__(word, root)
        if self.head == self.text:
            self.head = f" {word[:2]}"

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        word = self._word
        found = super().find(terms, everything)
        _add(found, _holders(f" {word}", terms, _BEGUN))
        # The typist may be past the end of the stem: "runni" is on its way to "running", which is held as "run".
        for end in range(max(3, len(word) - _LONGEST_ENDING), len(word)):
            for term in (f" {word[:end]} ", f" {word[:end]}e ", f" {word[:end]}i "):
                if term in everything:
                    _add(found, _holders(term, terms, _RELATIVE))
        return found

    def _misspells(self, term: str) -> bool:
        word = self._word
        if len(word) <= _SHORTEST_LOOSE:
            return len(word) == _SHORTEST_LOOSE and super()._misspells(term)
        return OSA.distance(term[: len(word)], word) == 1 or super()._misspells(term)


def _repairs(word: str) -> list[str]:
    """The word with two neighbouring letters swapped back, or a doubled letter made single."""
    return [
        word[:at] + (word[at] if word[at] == word[at + 1] else word[at + 1] + word[at]) + word[at + 2 :]
        for at in range(len(word) - 1)
    ]


def _holders(text: str, terms: Sequence[str], closeness: float) -> dict[int, float]:
    return {at: closeness for at, held in enumerate(terms) if text in held}


def _add(found: dict[int, float], more: dict[int, float]) -> None:
    for at, closeness in more.items():
        found[at] = max(closeness, found.get(at, 0.0))
