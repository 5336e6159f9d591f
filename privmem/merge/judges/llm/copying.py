"""Finding a model's wording in the member's own text. What is stored is cut from that text, never from the model's."""

from collections.abc import Sequence
from typing import Final

from privmem.merge.judges.llm import vocabulary as known
from privmem.merge.judges.llm.phrase import Phrase, Word
from privmem.merge.judges.llm.plan import Rejected

_PARTICLES: Final = frozenset("がをはもに")


def check_faithful(statement: Phrase, facts: Sequence[Phrase]) -> None:
    """A model that did not repeat the statement has not read it, and its judgement is worth nothing."""
    copied, negated = {stem for fact in facts for stem in fact.stems}, any(fact.negated for fact in facts)
    if copied.difference(statement.stems) or (negated and not statement.negated):
        raise Rejected("its plan has wording that the member did not use")
    if statement.topic - copied or (statement.negated and not negated):
        raise Rejected("its plan leaves out part of the statement")


def part_meant(piece: Phrase, copy: Phrase) -> Phrase:
    """The clause that the model copied, if it stands by itself. Otherwise the whole piece."""
    standing = (clause for clause in piece.clauses() if clause.opens_with(known.FIRST_PERSON) and not piece.qualified)
    return next((clause for clause in standing if clause.wording == copy.wording), piece)


def remainder(old: Phrase, proposed: Phrase) -> str | None:
    """The old fact with one clause or list item taken out, if that is what the model proposed."""
    if set(proposed.stems).difference(old.stems):
        raise Rejected("its plan has wording that the member did not use")
    words, kept = _trimmed(old.words), [word.folded for word in _trimmed(proposed.words)]
    folded, gap = [word.folded for word in words], len(words) - len(kept)
    if not kept or gap < 2:
        return None
    for start in range(len(kept), -1, -1):
        if folded[:start] + folded[start + gap :] == kept and _can_lose(old, words, start, start + gap):
            return _without(old, words, start, start + gap)
    return None


def _can_lose(old: Phrase, words: list[Word], start: int, end: int) -> bool:
    if end == len(words):
        return words[start].joins
    if Phrase(old.text[words[start].start : words[end - 1].end]).negated:
        return False  # The "not" may also govern what follows.
    if words[start].joins:
        return words[end].joins or words[end].folded in _PARTICLES
    return words[end - 1].joins and not (start and words[start - 1].folded.isdecimal())


def _without(old: Phrase, words: list[Word], start: int, end: int) -> str:
    if end == len(words):
        return old.text[: words[start - 1].end]
    if words[start].joins and start:
        return old.text[: words[start - 1].end] + old.text[words[end - 1].end :]
    return old.text[: words[start].start] + old.text[words[end].start :]


def _trimmed(words: list[Word]) -> list[Word]:
    end = len(words)
    while end and words[end - 1].joins:
        end -= 1
    return words[:end]
