"""Whether the text bears out what a model says about two facts that the rules cannot judge."""

from privmem.merge.judges.llm import vocabulary as known
from privmem.merge.judges.llm.phrase import Phrase


def says_again(old: Phrase, new: Phrase) -> bool:
    """A false "known" would lose the statement, so the words must be the same and in the same order."""
    return bool(new.wording) and old.wording == new.wording


def bears_out(old: Phrase, new: Phrase, kept: Phrase, *, alone: bool, trusted: bool) -> bool:
    """Whether `new` may cost `old` all that is not in `kept`.

    `alone`: the plan contradicts no other fact. `trusted`: nothing but the model can tell what `new` corrects.
    """
    clauses = [clause for clause in old.clauses() if clause.topic - kept.topic]
    if not clauses or old.qualified or new.qualified or _others_affair(old, new) or (old.denies and new.denies):
        return False
    lost = [clause.topic - kept.topic for clause in clauses]
    if new.denies and new.topic <= old.topic and all(words & new.topic for words in lost):
        return len(lost) == 1 or all(words <= new.topic for words in lost)
    if len(lost) > 1:
        return False
    if not old.topic & new.topic:
        return trusted and not kept.words
    if clauses[0].denies:
        return lost[0] <= new.topic
    return alone and not new.denies and _swaps_a_value(lost[0], old, new, trusted)


def _swaps_a_value(lost: frozenset[str], old: Phrase, new: Phrase, trusted: bool) -> bool:
    """Whether the two share a frame and differ inside it. One that only says more than the other does not."""
    shared = lost & new.topic
    if not shared or shared == lost or new.topic <= old.topic:
        return False
    return trusted or 2 * len(shared) > len(lost)


def _others_affair(old: Phrase, new: Phrase) -> bool:
    """Whether one is about "my sister" or the like, whom the other does not mention."""
    return any(
        one.opens_with(known.POSSESSIVES) and not other.topic.issuperset(one.stems[:1])
        for one, other in ((old, new), (new, old))
    )
