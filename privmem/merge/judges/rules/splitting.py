"""Reading a text as one fact, and dividing a statement into the facts that it holds."""

import re
from itertools import combinations
from typing import Final

from privmem.merge.judges.rules import spelling
from privmem.merge.judges.rules.claims import Clause, Reading, make_reading
from privmem.merge.judges.rules.clauses import read_clauses
from privmem.merge.judges.rules.comparison import outdated, withdrawn
from privmem.merge.judges.rules.sentences import BULLET

_MOST_ON_ONE_TOPIC: Final = 8
_PLAIN_JOINT = rf"(?i)[\s,，、]*+(?:(?:and|an|n|&|plus)\s++)?{BULLET}?"


def read(text: str) -> Reading:
    """Read one fact as it is."""
    tidied = spelling.tidy(text)
    plain = spelling.plain(tidied[0])
    clauses = read_clauses(text, tidied)
    taken_back = withdrawn(clauses) if len(clauses) > 1 else []
    return make_reading(text, plain, tidied[1] if plain else text.strip(), clauses, taken_back)


def split(statement: str) -> list[Reading]:
    """The facts in a statement, in the member's own words. No fact among them contradicts another."""
    whole = read(statement.strip())
    return [whole] if len(whole.clauses) < 2 else _divide(whole)


def _divide(whole: Reading) -> list[Reading]:
    if len(whole.clauses) < 2:
        return [whole]
    spans = _fact_spans(whole.text, whole.clauses)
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
        if clause.stands_alone and re.fullmatch(_PLAIN_JOINT, text[end : clause.start]):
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
