"""The cues and search terms that are stored beside each fact, and finding the facts that are worth judging by them."""

from collections.abc import Callable, Mapping, Sequence

from privmem.merge.judges import rules
from privmem.merge.judges.rules.claims import MEMBER, UNKNOWN
from privmem.recall import words
from privmem.recall.ranking import best_first
from privmem.records.facts import Fact
from privmem.records.record import Record

IndexEntry = tuple[str, str]
"""A fact's cues and its search terms."""

_NAMED_BY_COMPLEMENT = frozenset({"do", "setting"})


def terms_for(reading: rules.RuleReading) -> str:
    """A fact's search terms, with the topics that the rules found in it."""
    told: list[str] = []
    touched: list[str] = []
    for claims in reading.topics.values():
        for claim in claims:
            if claim.subject != UNKNOWN or reading.kind == "preference":
                is_told = claim.subject in (MEMBER, UNKNOWN) and not (claim.denied or claim.is_guess)
                names = told if is_told else touched
                names.append(claim.attribute)
                names += claim.value if claim.attribute == "have" else ()
                names += [name.rpartition(" ")[2] for name in claim.of if claim.attribute in _NAMED_BY_COMPLEMENT]
    return words.terms(reading.text, told, touched)


def refresh_index(record: Record, read: Callable[[Fact], rules.RuleReading]) -> None:
    """Make the index again if another version of privmem wrote it."""
    if record.index.version != (rules.VERSION, words.VERSION):
        _fill(record, [_entry(read(fact)) for fact in record.facts])


def has_terms(record: Record) -> bool:
    """A read can do with the topics that other rules found, but not with terms of another form."""
    return record.index.version[1] == words.VERSION


def entries(facts: list[Fact]) -> dict[Fact, IndexEntry]:
    """For a read that meets another version's index. It is too slow for the store's thread."""
    return {fact: _entry(rules.read(fact.text, fact.kind)) for fact in facts}


def refresh_terms(record: Record, made: Mapping[Fact, IndexEntry]) -> bool:
    """Keep what `entries` made, unless the record has been saved to since. True if that changed the record."""
    if has_terms(record) or not all(fact in made for fact in record.facts):
        return False
    _fill(record, [made[fact] for fact in record.facts])
    return True


def _entry(reading: rules.RuleReading) -> IndexEntry:
    return reading.cues, terms_for(reading)


def _fill(record: Record, made: list[IndexEntry]) -> None:
    index = record.index
    index.cues, index.terms = [cues for cues, _ in made], [terms for _, terms in made]
    index.version = rules.VERSION, words.VERSION


def terms_of(record: Record, facts: list[Fact]) -> list[str]:
    """The search terms of some of the record's facts, given in the record's order. `complete` fills in the gaps."""
    if not has_terms(record):
        return [""] * len(facts)
    return _for_some(record, facts, record.index.terms)


def importance_of(record: Record, facts: list[Fact]) -> list[str] | None:
    """As `terms_of`, but only the first character of each, and without opening the index. `None` if that is needed."""
    version, marks = record.held.importance
    is_current = version == words.VERSION and len(marks) == len(record.facts)
    return _for_some(record, facts, list(marks)) if is_current else None


def _for_some(record: Record, facts: list[Fact], for_all: list[str]) -> list[str]:
    if len(facts) == len(record.facts) and not record.held.shadows:
        return for_all
    stored = dict(zip([fact.id for fact in record.facts], for_all, strict=True))
    # A partly hidden fact has other words here than the stored one.
    cut = {fact.id: fact.text for fact in record.facts if fact.id in record.held.shadows}
    return [stored[fact.id] if fact.id not in cut or cut[fact.id] == fact.text else "" for fact in facts]


def complete(terms: list[str], facts: list[Fact]) -> list[str]:
    return [known or words.terms(fact.text) for known, fact in zip(terms, facts, strict=True)]


def sharing_a_cue(record: Record, reading: rules.RuleReading) -> list[Fact]:
    """The only facts that the rules could find repeated or contradicted, oldest first."""
    held = record.index.cues
    positions = {
        at for cue in reading.cues.split() for at, cues in enumerate(held) if cue in cues and cue in cues.split()
    }
    return [record.facts[at] for at in sorted(positions)]


def most_related_first(record: Record, facts: list[Fact], readings: Sequence[rules.RuleReading]) -> list[Fact]:
    """Those that share a cue, then those that share a word, then the rest, the latest first."""
    by_id = {fact.id: fact for fact in facts}
    scores = words.Query(" ".join(reading.text for reading in readings)).scores(terms_of(record, facts))
    order = [fact.id for reading in readings for fact in reversed(sharing_a_cue(record, reading)) if fact.id in by_id]
    order += [facts[at].id for at in best_first(scores)]
    return [by_id[fact_id] for fact_id in dict.fromkeys([*order, *reversed(by_id)])]
