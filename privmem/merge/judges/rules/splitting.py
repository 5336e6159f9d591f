"""Reading a text as one fact, and dividing a statement into the facts that it holds."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Final

from privmem.merge.judges.rules import introductions, spelling
from privmem.merge.judges.rules.claims import MEMBER, SAID, Claim, Clause, Firmness, Opening, Reading, make_reading
from privmem.merge.judges.rules.clauses import read_clauses
from privmem.merge.judges.rules.comparison import outdated, withdrawn
from privmem.merge.judges.rules.language import language
from privmem.merge.judges.rules.sentences import BULLET, is_one_plain_clause
from privmem.records.facts import Kind
from privmem.text.markers import markers

_MOST_ON_ONE_TOPIC: Final = 8


def read(text: str, kind: Kind | None = None) -> Reading:
    """Read one fact as it is. Its `kind`, if known, tells that a lone "Sam" is a name."""
    tidied = spelling.tidy(text)
    plain = spelling.plain(tidied[0])
    clauses = read_clauses(text, tidied)
    if kind == "name" and (name := _bare_name(tidied[0], clauses)):
        clauses[0].claims = [name]
    taken_back = withdrawn(clauses) if len(clauses) > 1 else []
    return make_reading(text, plain, tidied[1] if plain else text.strip(), clauses, taken_back)


def _bare_name(tidied: str, clauses: list[Clause]) -> Claim | None:
    if len(clauses) != 1 or any(claim.attribute not in (SAID, "is") for claim in clauses[0].claims):
        return None
    spoken = language(clauses[0].language)
    found = spoken.bare_name.fullmatch(spoken.respell(tidied))
    if not found or any(word.classes for word in spoken.words(found["name"])):
        return None
    return Claim(MEMBER, "name", (found["name"],) if spoken.spaced else tuple(found["name"]), firmness=Firmness.VAGUE)


def split(statement: str, parts: Sequence[tuple[int, int]] = ()) -> list[Reading]:
    """The facts in a statement, in the member's own words. No fact among them contradicts another.

    `parts` are those that another judge has found in it.
    """
    first, *rest = _divide(read(statement.strip()), parts)
    # An introduction that goes straight on to an age or pronouns began with a name.
    is_named = any(claim.attribute in ("age", "pronouns") for fact in rest[:2] for claim in fact.claims)
    return [read(first.text, "name") if is_named else first, *rest]


def _divide(whole: Reading, given: Sequence[tuple[int, int]] = ()) -> list[Reading]:
    if not whole.clauses or (len(whole.clauses) == 1 and not given and is_one_plain_clause(whole.text)):
        return [whole]
    spans = given or introductions.fields(whole.text) or _fact_spans(whole.text, whole.clauses)
    if len(spans) == 1:
        return [whole]
    facts = [read(whole.text[start:end]) for start, end in spans]
    if rivals := _rivals(facts):
        # All from the first to the last of them is one fact, so that none retires its neighbour.
        first, last = min(rivals), max(rivals)
        if last - first + 1 == len(facts):
            return [whole]
        facts[first : last + 1] = [read(whole.text[spans[first][0] : spans[last][1]])]
    # Without its neighbours a part may read differently, and so divide further.
    parts = [part for fact in facts for part in _divide(fact)]
    return list({(part.plain, part.emoji): part for part in reversed(parts)}.values())[::-1]


def _fact_spans(text: str, clauses: list[Clause]) -> list[tuple[int, int]]:
    """Divide only at joints that say nothing themselves: "and", but not "because" or "but"."""
    bullet = re.match(BULLET, text)
    spans = [(bullet.end() if bullet else 0, clauses[0].end)]
    for clause in clauses[1:]:
        start, end = spans[-1]
        joint = markers().plain_joint.match(text, end, clause.start)
        assert joint  # Every part of it is optional.
        lead = text[joint.end() : clause.start]
        if clause.stands_alone and clause.opening is Opening.ITEM:
            spans.append((joint.end(), clause.end))  # People cite a rule by its number.
        elif clause.stands_alone and re.fullmatch(f"{BULLET}?", lead):
            spans.append((clause.start, clause.end))
        else:
            spans[-1] = (start, clause.end)
    return spans


def _rivals(facts: list[Reading]) -> set[int]:
    """The positions of the facts that are at odds with another."""
    by_topic: dict[str, list[int]] = {}
    for number, fact in enumerate(facts):
        for topic in fact.topics:
            by_topic.setdefault(topic, []).append(number)
    rivals: set[int] = set()
    for numbers in by_topic.values():
        if len(numbers) > _MOST_ON_ONE_TOPIC:
            rivals.update(numbers)
            continue
        for first, second in combinations(numbers, 2):
            if outdated(facts[first], facts[second]) or outdated(facts[second], facts[first]):
                rivals.update((first, second))
    return rivals
