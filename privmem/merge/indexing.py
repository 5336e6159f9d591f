"""The cues and search terms that are stored beside each fact, so that no operation has to read every fact again."""

from privmem.merge.judges import rules
from privmem.recall import words
from privmem.records.facts import Fact
from privmem.records.record import Record

_VERSION = (rules.VERSION, words.VERSION)


def refresh_index(record: Record) -> bool:
    """Make the index again if another version of privmem wrote it. True if that changed the record."""
    index = record.index
    if index.version == _VERSION:
        return False
    index.version = _VERSION
    index.cues = [rules.read(fact.text).cues for fact in record.facts]
    index.terms = [words.terms(fact.text) for fact in record.facts]
    return True


def add_indexed(record: Record, fact: Fact, reading: rules.Reading) -> None:
    record.add(fact, reading.cues, words.terms(fact.text))


def sharing_a_cue(record: Record, reading: rules.Reading) -> list[Fact]:
    """The only facts that the rules could find repeated or contradicted, oldest first."""
    held = record.index.cues
    positions = {
        at for cue in reading.cues.split() for at, cues in enumerate(held) if cue in cues and cue in cues.split()
    }
    return [record.facts[at] for at in sorted(positions)]


def terms_of(record: Record, facts: list[Fact]) -> list[str]:
    """The search terms of some of the record's facts, given in the record's order."""
    if len(facts) == len(record.facts) and not record.held.shadows:
        return record.index.terms
    stored = dict(zip([fact.text for fact in record.facts], record.index.terms, strict=True))
    # A partly hidden fact has other words here than the stored one.
    return [stored.get(fact.text) or words.terms(fact.text) for fact in facts]
