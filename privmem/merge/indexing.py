"""The cues and search terms that are stored beside each fact, and finding the facts that are worth judging by them."""

from collections.abc import Callable, Sequence

from privmem.merge.judges import rules
from privmem.recall import words
from privmem.recall.ranking import best_first
from privmem.records.facts import Fact
from privmem.records.record import Record

QUICK_INDEX_CHARS = 50_000
"""A read makes terms for this much text on the store's thread, and leaves more to its caller."""


def refresh_index(record: Record, read: Callable[[Fact], rules.Reading]) -> None:
    """Make the index again if another version of privmem wrote it."""
    index = record.index
    if index.version[0] != rules.VERSION:
        index.cues = [read(fact).cues for fact in record.facts]
    if index.version[1] != words.VERSION:
        index.terms = [words.terms(fact.text) for fact in record.facts]
    index.version = rules.VERSION, words.VERSION


def refresh_terms(record: Record) -> bool:
    """For a read, which needs no cues. True if that changed the record."""
    index = record.index
    if index.version[1] == words.VERSION or sum(len(fact.text) for fact in record.facts) > QUICK_INDEX_CHARS:
        return False
    index.terms = [words.terms(fact.text) for fact in record.facts]
    index.version = index.version[0], words.VERSION
    return True


def terms_of(record: Record, facts: list[Fact]) -> list[str]:
    """The search terms of some of the record's facts, given in the record's order. `complete` fills in the gaps."""
    if record.index.version[1] != words.VERSION:
        return [""] * len(facts)
    if len(facts) == len(record.facts) and not record.held.shadows:
        return record.index.terms
    stored = dict(zip([fact.text for fact in record.facts], record.index.terms, strict=True))
    # A partly hidden fact has other words here than the stored one.
    return [stored.get(fact.text, "") for fact in facts]


def complete(terms: list[str], facts: list[Fact]) -> list[str]:
    return [known or words.terms(fact.text) for known, fact in zip(terms, facts, strict=True)]


def sharing_a_cue(record: Record, reading: rules.Reading) -> list[Fact]:
    """The only facts that the rules could find repeated or contradicted, oldest first."""
    held = record.index.cues
    positions = {
        at for cue in reading.cues.split() for at, cues in enumerate(held) if cue in cues and cue in cues.split()
    }
    return [record.facts[at] for at in sorted(positions)]


def most_related_first(record: Record, facts: list[Fact], readings: Sequence[rules.Reading]) -> list[Fact]:
    """Those that share a cue, then those that share a word, then the rest, the latest first."""
    by_id = {fact.id: fact for fact in facts}
    scores = words.Query(" ".join(reading.text for reading in readings)).scores(terms_of(record, facts))
    order = [fact.id for reading in readings for fact in reversed(sharing_a_cue(record, reading)) if fact.id in by_id]
    order += [facts[at].id for at in best_first(scores)]
    return [by_id[fact_id] for fact_id in dict.fromkeys([*order, *reversed(by_id)])]
