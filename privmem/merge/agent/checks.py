"""From a model's plan to proposals that cannot lose the statement.

A plan that is plainly wrong is rejected whole. In a sound one, a claim that nothing in the text bears out is left
to the rules, which keep both facts when in doubt.
"""

from collections.abc import Sequence
from typing import Final

from privmem.facts import Fact, Kind
from privmem.merge import rules
from privmem.merge.agent import copying
from privmem.merge.agent import vocabulary as known
from privmem.merge.agent.evidence import bears_out, says_again
from privmem.merge.agent.phrase import Phrase
from privmem.merge.agent.plan import NewFact, Plan, Question, Rejected
from privmem.merge.verdict import REPEATS, Proposal, Relation, Verdict

MOST_CONTRADICTED: Final = 3
MOST_FACTS: Final = 50


def checked(plan: Plan, question: Question) -> list[Proposal]:
    """Raises `Rejected`, or gives proposals whose texts together hold the whole statement."""
    _check_numbers(plan, question)
    statement = Phrase(question.statement)
    copies = [Phrase(question.unmasked(fact.text)) for fact in plan.facts]
    copying.check_faithful(statement, copies)
    pieces = _pieces(statement, copies)
    judged: list[list[NewFact]] = [[] for _ in pieces]
    phrases = [Phrase(piece.text) for piece in pieces]
    for fact, copy in zip(plan.facts, copies, strict=True):
        judged[_closest(phrases, copy)].append(fact)
    verdicts = _Judge(plan, question, pieces)
    return [
        Proposal(piece.text, _kind(piece, phrase, facts), verdicts.of(piece, facts))
        for piece, phrase, facts in zip(pieces, phrases, judged, strict=True)
    ]


def _check_numbers(plan: Plan, question: Question) -> None:
    if not plan.facts or not all(fact.text.strip() for fact in plan.facts):
        raise Rejected("its plan is empty")
    if len(plan.facts) > MOST_FACTS or sum(len(fact.replaces) for fact in plan.facts) > MOST_FACTS:
        raise Rejected("its plan is too long")
    repeated = {question.fact(number).id for fact in plan.facts for number in fact.repeats}
    replaced = {question.fact(old.number).id for fact in plan.facts for old in fact.replaces}
    if len(replaced) > MOST_CONTRADICTED:
        raise Rejected("its plan retires too many facts")
    if repeated & replaced:
        raise Rejected("its plan retires a fact that the statement repeats")


def _pieces(statement: Phrase, copies: Sequence[Phrase]) -> list[rules.Reading]:
    """The rules cut the statement. The model may cut it finer, between sentences that stand by themselves."""
    pieces = rules.split(statement.text)
    finer = copying.sentences(statement, copies) or []
    return [piece for text in finer for piece in rules.split(text)] if len(finer) > len(pieces) else pieces


def _closest(phrases: Sequence[Phrase], copy: Phrase) -> int:
    words = set(copy.wording)
    return min(range(len(phrases)), key=lambda index: len(words.symmetric_difference(phrases[index].wording)))


def _kind(piece: rules.Reading, phrase: Phrase, facts: Sequence[NewFact]) -> Kind:
    """A name is shown as one and a preference steers the bot, so the model's word alone makes neither."""
    kinds = {fact.kind for fact in facts}
    if piece.kind != "background" or rules_understand(piece):
        return piece.kind
    if kinds == {"name"} and phrase.has(known.NAMING):
        return "name"
    if kinds == {"preference"} and phrase.has(known.TALKING):
        return "preference"
    return "background"


def rules_understand(reading: rules.Reading) -> bool:
    return bool(reading.attribute)


class _Judge:
    """Weighs what one plan says about the held facts."""

    def __init__(self, plan: Plan, question: Question, pieces: Sequence[rules.Reading]) -> None:
        self._question = question
        self._pieces = pieces
        self._alone = len({old.number for fact in plan.facts for old in fact.replaces}) == 1

    def of(self, piece: rules.Reading, facts: Sequence[NewFact]) -> dict[str, Verdict]:
        verdicts = {}
        for held in map(self._question.fact, {number for fact in facts for number in fact.repeats}):
            if _relation(held, piece) is Relation.REPEATS or says_again(Phrase(held.text), Phrase(piece.text)):
                verdicts[held.id] = REPEATS
        for old in (old for fact in facts for old in fact.replaces):
            held = self._question.fact(old.number)
            if verdict := self._contradiction(held, piece, self._question.unmasked(old.still_true or "")):
                verdicts[held.id] = verdict
        return verdicts

    def _contradiction(self, held: Fact, piece: rules.Reading, still_true: str) -> Verdict | None:
        reading, old, new = rules.read(held.text), Phrase(held.text), Phrase(piece.text)
        verdict = rules.compare(reading, piece)
        if verdict.relation is Relation.REPEATS or says_again(old, new):
            raise Rejected("its plan retires a fact that the statement repeats")
        if verdict.relation is Relation.CONTRADICTS:
            return verdict
        if all(rules.surely_unrelated(reading, each) for each in self._pieces):
            raise Rejected("its plan retires an unrelated fact")
        if rules.surely_unrelated(reading, piece):
            return None
        kept = _remainder(old, Phrase(still_true))
        if still_true.strip() and kept is None:
            return None
        on_trust = self._alone and not rules_understand(piece)
        supported = bears_out(old, new, Phrase(kept or ""), alone=self._alone, on_trust=on_trust)
        return Verdict(Relation.CONTRADICTS, kept) if supported else None


def _relation(held: Fact, piece: rules.Reading) -> Relation:
    return rules.compare(rules.read(held.text), piece).relation


def _remainder(old: Phrase, proposed: Phrase) -> str | None:
    if proposed.subject - old.subject:
        raise Rejected("its plan has wording that the member did not use")
    return copying.remainder(old, proposed) if proposed.words else None
