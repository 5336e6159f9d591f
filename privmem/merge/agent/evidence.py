"""Whether the text bears out what a model says about two facts that the rules cannot judge."""

from privmem.merge.agent import vocabulary as known
from privmem.merge.agent.phrase import Phrase, subject_of


def says_again(old: Phrase, new: Phrase) -> bool:
    """A false "known" would lose the statement, so the words must be the same and in the same order."""
    return bool(new.wording) and old.wording == new.wording


def bears_out(old: Phrase, new: Phrase, kept: Phrase, *, alone: bool, on_trust: bool) -> bool:
    """Whether `new` may cost `old` all that is not in `kept`.

    `alone`: the plan contradicts no other fact. `on_trust`: the model may be believed with no word in common.
    """
    lost = [subject for clause in old.clauses() if (subject := subject_of(clause) - kept.subject)]
    if not lost or _only_adds_detail(old, new):
        return False
    corrects = new.has(known.CHANGES) or old.negated != new.negated
    if len(lost) > 1:
        return corrects and all(subject <= new.subject for subject in lost)
    shared = lost[0] & new.subject
    if corrects:
        return bool(shared) or (on_trust and not kept.words and not new.qualified)
    return alone and 2 * len(shared) > len(lost[0])


def _only_adds_detail(old: Phrase, new: Phrase) -> bool:
    """Whether one is the other with more said: "I drink coffee" and "I drink coffee after dinner"."""
    shorter, longer = sorted((old, new), key=lambda phrase: len(phrase.wording))
    rest = iter(longer.wording)
    if not all(word in rest for word in shorter.wording):
        return False
    added = Phrase(" ".join(word for word in longer.wording if word not in shorter.wording))
    return old.negated == new.negated and not added.has(known.CHANGES) and not added.qualified
