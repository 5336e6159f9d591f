"""Finding one piece of a query in facts' terms: as it is, as a related or misspelt word, or as a word's beginning."""

from collections.abc import Sequence
from typing import Final

from rapidfuzz.distance import OSA, Prefix

_BEGUN: Final = 0.9
_TYPO: Final = 0.7
_TOUCHED_ON: Final = 0.6
_RELATIVE: Final = 0.5

_SHORTEST_LOOSE: Final = 4  # Shorter words are one slip away from too many others.
_LONGEST_LOOSE: Final = 30
_LONG_WORD: Final = 8  # A longer one may have two slips.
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

    def count(self, found: dict[int, float]) -> int:
        """How many of the facts that it found make it common."""
        return len(found)


class Word(Needle):
    """A stem, which also matches its relatives: "photo" finds "photography"."""

    __slots__ = ("_root",)

    def __init__(self, root: str) -> None:
        super().__init__(f" {root} ")
        self._root = root
        if _SHORTEST_LOOSE <= len(root) <= _LONGEST_LOOSE and root.isalpha():
            self.head = f" {root[:_SHORTEST_LOOSE]}"

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        found = _holders(self.text, terms, 1.0) if self.text in everything else {}
        if self.head != self.text and everything.count(self.head) > len(found):
            for term in _beginning_with(self.head, everything):
                if term != self._root and self._is_related_to(term):
                    add_holders(found, f" {term} ", terms, _RELATIVE)
        return found

    def _is_related_to(self, term: str) -> bool:
        shorter = min(len(term), len(self._root), _SHARED_BY_RELATIVES)
        return shorter >= _SHORTEST_LOOSE and Prefix.similarity(term, self._root) >= shorter


class TypedWord(Word):
    """A word that may be misspelt, unless the person has used it just so."""

    __slots__ = ("_judged", "_word")

    def __init__(self, root: str, word: str) -> None:
        super().__init__(root)
        self._word = word
        self._judged: dict[str, float] = {}
        if self.head != self.text:
            # One slip leaves the letters before the middle one, or those after it, as they were.
            middle = len(root) // 2
            self.head = f" {root[: min(middle, 3)]}"
            self.tail = f"{root[min(middle + 1, len(root) - 2) :]} "

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        if self.tail == self.text or self.text in everything:
            return super().find(terms, everything)
        found: dict[int, float] = {}
        for term in _beginning_with(self.head, everything) | _ending_with(self.tail, everything):
            if term not in self._judged:
                self._judged[term] = _TYPO if self._misspells(term) else _RELATIVE * self._is_related_to(term)
            if closeness := self._judged[term]:
                add_holders(found, f" {term} ", terms, closeness)
        return found

    def _misspells(self, term: str) -> bool:
        word, root = self._word, self._root
        if len(term) >= _SHORTEST_LOOSE and _one_slip_apart(term, root):
            return True
        if len(root) > _LONG_WORD and OSA.distance(term, root) <= 2:
            return True
        # A slip can move the stemmer's cut: "runing" gives "rune", and "runnign" stays whole.
        if len(word) <= max(len(term), _SHORTEST_LOOSE) or term[0] != word[0]:
            return False
        if OSA.distance(term, word[: len(term)]) > 1:
            return False
        if len(term) >= _SHARED_BY_RELATIVES:
            return len(word) - len(term) <= _LONGEST_ENDING and not self._is_related_to(term)
        return any(_one_slip_apart(word, form) for form in _forms(term))


class Beginning(TypedWord):
    """A word that is still being typed."""

    __slots__ = ()

    def __init__(self, root: str, word: str) -> None:
        super().__init__(root, word)
        if self.head == self.text:
            self.head = f" {word[:2]}"

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        word = self._word
        found = super().find(terms, everything)
        add_holders(found, f" {word}", terms, _BEGUN)
        # The typist may be past the end of the stem: "runni" is on its way to "running", which is held as "run".
        for end in range(max(3, len(word) - _LONGEST_ENDING), len(word)):
            for term in (f" {word[:end]} ", f" {word[:end]}e ", f" {word[:end]}i "):
                if term in everything:
                    add_holders(found, term, terms, _RELATIVE)
        return found

    def _misspells(self, term: str) -> bool:
        word = self._word
        if len(word) <= _SHORTEST_LOOSE:
            return len(word) == _SHORTEST_LOOSE and super()._misspells(term)
        return OSA.distance(term[: len(word)], word) == 1 or super()._misspells(term)


class Topic(Needle):
    """What the rules found a fact to be about."""

    __slots__ = ()

    def __init__(self, name: str, weight: float) -> None:
        super().__init__(f" {name.upper()} ", weight)
        self.head = self.text[:-1]

    def find(self, terms: Sequence[str], everything: str) -> dict[int, float]:
        found = _holders(self.text, terms, 1.0)
        if (touched := f"{self.head}? ") in everything:
            add_holders(found, touched, terms, _TOUCHED_ON)
        return found

    def count(self, found: dict[int, float]) -> int:
        return list(found.values()).count(1.0) or len(found)


def _one_slip_apart(one: str, other: str) -> bool:
    """Among short words, a changed letter or another first one mostly makes another word: "cook", "cool", "book"."""
    if OSA.distance(one, other) > 1:
        return False
    longer = max(len(one), len(other))
    if longer > _SHORTEST_LOOSE + 1:
        return True
    return one[0] == other[0] and (longer > _SHORTEST_LOOSE or sorted(one) == sorted(other))


def _forms(root: str) -> list[str]:
    """Words that may have had this stem."""
    if root.endswith("i"):
        return [root[:-1] + "y", root + "es", root + "e"]
    bare = root.removesuffix("e")
    endings = ("e", "es", "ed", "ing", f"{root[-1]}ing") if len(root) > 3 else ("ing", f"{root[-1]}ing")
    return [bare + ending for ending in endings] + ([root + "s"] if len(root) > 3 else [])


def _beginning_with(head: str, everything: str) -> set[str]:
    return {head[1:] + rest.partition(" ")[0] for rest in everything.split(head)[1:]}


def _ending_with(tail: str, everything: str) -> set[str]:
    return {rest.rpartition(" ")[2] + tail[:-1] for rest in everything.split(tail)[:-1]}


def _holders(text: str, terms: Sequence[str], closeness: float) -> dict[int, float]:
    return {at: closeness for at, held in enumerate(terms) if text in held}


def add_holders(found: dict[int, float], text: str, terms: Sequence[str], closeness: float) -> None:
    for at, held in enumerate(terms):
        if text in held and closeness > found.get(at, 0.0):
            found[at] = closeness
