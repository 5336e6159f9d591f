"""Reading a text as one fact, and dividing a statement into the facts that it holds."""

import re
from itertools import combinations
from typing import Final

from privmem.merge.rules import spelling
from privmem.merge.rules.claims import Clause, Reading, make_reading
from privmem.merge.rules.clauses import read_clauses
from privmem.merge.rules.comparison import outdated

_MOST_ON_ONE_TOPIC: Final = 8
_PLAIN_JOINT = r"(?i)[\s,，、]*+(?:(?:and|an|n|&|plus)\s++)?"


def read(text: str) -> Reading:
    """Read one fact as it is."""
    tidied = spelling.tidy(text)
    plain = spelling.plain(tidied[0])
    return make_reading(text, plain, tidied[1] if plain else text.strip(), read_clauses(text, tidied))


def split(statement: str) -> list[Reading]:
    """The facts in a statement, in the member's own words. No fact among them contradicts another."""
    whole = read(statement.strip())
    if len(whole.clauses) < 2:
        return [whole]
    spans = _fact_spans(whole.text, whole.clauses)
    if len(spans) == 1:
        return [whole]
    spans = _with_rivals_together(spans, [read(whole.text[start:end]) for start, end in spans])
    if len(spans) == 1:
        return [whole]
    # A part is split again, since without its neighbours it may read differently.
    facts = [fact for start, end in spans for fact in split(whole.text[start:end])]
    return list({(fact.plain, fact.emoji): fact for fact in reversed(facts)}.values())[::-1]


def _fact_spans(text: str, clauses: list[Clause]) -> list[tuple[int, int]]:
    """Divide only at joints that say nothing themselves: "and", but not "because" or "but"."""
    spans = [(0, clauses[0].end)]
    for clause in clauses[1:]:
        start, end = spans[-1]
        if clause.stands_alone and re.fullmatch(_PLAIN_JOINT, text[end : clause.start]):
            spans.append((clause.start, clause.end))
        else:
            spans[-1] = (start, clause.end)
    return spans


def _with_rivals_together(spans: list[tuple[int, int]], facts: list[Reading]) -> list[tuple[int, int]]:
    """Join all from the first to the last fact that is at odds with another, so that none retires its neighbour."""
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
    if not rivals:
        return spans
    first, last = min(rivals), max(rivals)
    return [*spans[:first], (spans[first][0], spans[last][1]), *spans[last + 1 :]]
