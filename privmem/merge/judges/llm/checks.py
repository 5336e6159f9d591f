"""From a model's plan to proposals that cannot lose the statement.

A plan that is plainly wrong is rejected whole. In a sound one, a claim that nothing in the text bears out is left
to the rules, which keep both facts when in doubt.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

from privmem.merge.judges import rules
from privmem.merge.judges.llm import copying
from privmem.merge.judges.llm import vocabulary as known
from privmem.merge.judges.llm.evidence import bears_out, says_again
from privmem.merge.judges.llm.phrase import Phrase
from privmem.merge.judges.llm.plan import NewFact, Outdated, Plan, Question, Rejected
from privmem.merge.judges.rules.claims import OPAQUE
from privmem.merge.verdict import REPEATS, Proposal, Relation, Verdict
from privmem.records.facts import Fact, Kind

MOST_CONTRADICTED: Final = 3
MOST_FACTS: Final = 50

_UNCLEAR: Final = OPAQUE | {"is", "have"}
"""Claims whose consequences the rules cannot know: "I sold the car", "I'm retired now"."""


class _Piece(NamedTuple):
    """One fact of the statement, in the member's words, and what the plan says of it."""

    reading: rules.Reading
    phrase: Phrase
    opinions: list[tuple[NewFact, Phrase]]


def checked(plan: Plan, question: Question) -> list[Proposal]:
    """Raises `Rejected`, or gives proposals whose texts together hold the whole statement."""
    _check_numbers(plan, question)
    copies = [Phrase(question.unmasked(fact.text)) for fact in plan.facts]
    copying.check_faithful(Phrase(question.statement), copies)
    # The rules cut the statement, so that it gives the same facts each time, with a model or without.
    pieces = [_Piece(reading, Phrase(reading.text), []) for reading in rules.split(question.statement)]
    for fact, copy in zip(plan.facts, copies, strict=True):
        _closest(pieces, copy).opinions.append((fact, copy))
    judge = _Judge(plan, question, pieces)
    return [Proposal(piece.reading.text, _kind(piece), judge.verdicts(piece)) for piece in pieces]


def _check_numbers(plan: Plan, question: Question) -> None:
    if not plan.facts or not all(fact.text.strip() for fact in plan.facts):
        raise Rejected("its plan is empty")
    if len(plan.facts) > MOST_FACTS:
        raise Rejected("its plan is too long")
    repeated = {question.fact(number).id for fact in plan.facts for number in fact.repeats}
    replaced = [question.fact(old.number).id for fact in plan.facts for old in fact.replaces]
    if len(set(replaced)) > MOST_CONTRADICTED or len(replaced) > 2 * MOST_CONTRADICTED:
        raise Rejected("its plan retires too many facts")
    if repeated.intersection(replaced):
        raise Rejected("its plan retires a fact that the statement repeats")


def _closest(pieces: Sequence[_Piece], copy: Phrase) -> _Piece:
    words = set(copy.wording)
    return min(pieces, key=lambda piece: len(words.symmetric_difference(piece.phrase.wording)))


def _kind(piece: _Piece) -> Kind:
    """A name is shown as one and a preference steers the bot, so the model's word alone makes neither."""
    kinds = {fact.kind for fact, _ in piece.opinions}
    if piece.reading.kind != "background" or _understood(piece.reading):
        return piece.reading.kind
    if kinds == {"name"} and piece.phrase.has(known.NAMING):
        return "name"
    if kinds == {"preference"} and piece.phrase.has(known.TALKING):
        return "preference"
    return "background"


def _understood(reading: rules.Reading) -> bool:
    return any(claim.attribute not in _UNCLEAR for claim in reading.claims)


class _Judge:
    """Weighs what one plan says about the held facts."""

    def __init__(self, plan: Plan, question: Question, pieces: Sequence[_Piece]) -> None:
        self._question = question
        self._pieces = pieces
        self._alone = len({old.number for fact in plan.facts for old in fact.replaces}) == 1

    def verdicts(self, piece: _Piece) -> dict[str, Verdict]:
        repeated = map(self._question.fact, {number for fact, _ in piece.opinions for number in fact.repeats})
        verdicts = {held.id: REPEATS for held in repeated if _repeats(held, piece)}
        for fact, copy in piece.opinions:
            for outdated in fact.replaces:
                if verdict := self._contradiction(outdated, piece, copy):
                    verdicts[self._question.fact(outdated.number).id] = verdict
        return verdicts

    def _contradiction(self, outdated: Outdated, piece: _Piece, copy: Phrase) -> Verdict | None:
        held = self._question.fact(outdated.number)
        reading, old = rules.read(held.text), Phrase(held.text)
        if (verdict := rules.compare(reading, piece.reading)).relation is Relation.CONTRADICTS:
            return verdict
        self._check_may_conflict(held, reading)
        still_true = Phrase(self._question.unmasked(outdated.still_true or ""))
        kept = copying.remainder(old, still_true)
        if rules.surely_unrelated(reading, piece.reading) or (still_true.words and kept is None):
            return None
        new = copying.part_meant(piece.phrase, copy)
        plausible = not _understood(piece.reading) or old.stems[:1] == new.stems[:1]
        trusted = plausible and held.kind == _kind(piece) and self._is_likeliest(old, new)
        if bears_out(old, new, Phrase(kept or ""), alone=self._alone, trusted=trusted):
            return Verdict(Relation.CONTRADICTS, kept)
        return None

    def _check_may_conflict(self, held: Fact, reading: rules.Reading) -> None:
        old, clauses = Phrase(held.text), (clause for piece in self._pieces for clause in piece.phrase.clauses())
        if any(_repeats(held, piece) for piece in self._pieces) or any(says_again(old, each) for each in clauses):
            raise Rejected("its plan retires a fact that the statement repeats")
        if all(rules.surely_unrelated(reading, piece.reading) for piece in self._pieces):
            raise Rejected("its plan retires an unrelated fact")

    def _is_likeliest(self, old: Phrase, new: Phrase) -> bool:
        """Whether `new` is a correction, and the model picked just one fact, with no other closer to it."""
        shared = (len(Phrase(fact.text).topic & new.topic) for fact in self._question.shown.values())
        return self._alone and new.has(known.CORRECTIONS) and len(old.topic & new.topic) == max(shared)


def _repeats(held: Fact, piece: _Piece) -> bool:
    by_rules = rules.compare(rules.read(held.text), piece.reading).relation is Relation.REPEATS
    return by_rules or says_again(Phrase(held.text), piece.phrase)
