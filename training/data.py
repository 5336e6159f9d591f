"""Reading the labelled text, and drawing an epoch's examples from it."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Final, NamedTuple

FOLDER: Final = Path(__file__).parent
VALIDATION_TOPICS: Final = frozenset({"drink", "screen", "school", "household", "server-events", "tasks"})

# Facts of two topics on one line may contradict each other, so they are never paired at random.
_OVERLAPPING: Final = """
    name pronouns style boundaries
    age birthday
    age school studies
    home origin household travel plans
    household relationship family children
    job employer schedule school studies
    diet food drink
    drink habits health
    habits schedule sport
    hobbies sport
    style format boundaries languages
    server-rules server-events server-roles
"""
# These hardly ever contradict each other, but it would be too much to call them unrelated.
_NEIGHBOURING: Final = """
    name pronouns server-roles age origin
    home origin languages money vehicle
    household relationship family children pets friends
    job employer schedule studies money plans
    diet food drink habits health body sport
    sport hobbies games music screen books devices
    vehicle travel money
    beliefs personality friends diet style
"""
_UNRELATED_A_ROW: Final = 0.45
_NEIGHBOURS_A_ROW: Final = 0.35
_SPAN_REPEATS: Final = 2
_SHARE_REWORDED: Final = 0.35
_SHARE_REVERSED: Final = 0.3
_SHARE_PADDED: Final = 0.05
_SHARE_RETYPED: Final = 0.2


class Relation(IntEnum):
    """In the order of the pair head's outputs."""

    REPLACES = 0
    COMPATIBLE = 1
    REPEATS = 2
    UNRELATED = 3


_SIGNS: Final = {"!": Relation.REPLACES, "+": Relation.COMPATIBLE, "=": Relation.REPEATS}


class Row(NamedTuple):
    language: str
    topic: str
    held: str
    statements: list[tuple[Relation, str]]


class Pair(NamedTuple):
    language: str
    statement: str
    held: str
    relation: Relation


class Span(NamedTuple):
    language: str
    topic: str
    text: str
    lifetime: int
    kind: int
    sensitive: bool


def rows(*, validation: bool) -> list[Row]:
    return [
        Row(language, topic, held, [(_SIGNS[part[0]], part[1:].strip()) for part in parts])
        for language, topic, (held, *parts) in _lines("pairs", validation=validation)
    ]


def spans(*, validation: bool) -> list[Span]:
    return [
        Span(language, topic, text, "LPN".index(labels[0]), "npb".index(labels[1]), labels.endswith("s"))
        for language, topic, (labels, text) in _lines("spans", validation=validation)
    ]


def _lines(folder: str, *, validation: bool) -> Iterator[tuple[str, str, list[str]]]:
    for path in sorted((FOLDER / folder).glob("*.txt")):
        topic = ""
        for line in filter(None, map(str.strip, path.read_text("utf-8").splitlines())):
            if " | " not in line:
                topic = line.strip("[]") if line.startswith("[") else topic
            elif (topic in VALIDATION_TOPICS) == validation:
                yield path.name.split("-")[0], topic, [part.strip() for part in line.split(" | ")]


def written_pairs(among: Sequence[Row]) -> list[Pair]:
    return [Pair(row.language, text, row.held, relation) for row in among for relation, text in row.statements]


def random_pairs(among: Sequence[Row], relation: Relation, count: int, chance: random.Random) -> list[Pair]:
    """Texts of distant topics if unrelated, or else of neighbouring ones. One pair in five may mix languages."""
    by_language = defaultdict(list)
    for row in among:
        by_language[row.language].append(row)
    pairs: list[Pair] = []
    while len(pairs) < count:
        row = chance.choice(among)
        other = chance.choice(among if chance.random() < 0.2 else by_language[row.language])
        if _relation(row.topic, other.topic) is relation:
            pairs.append(Pair(row.language, _any_text(row, chance, 0.4), _any_text(other, chance, 0.8), relation))
    return pairs


def _relation(first: str, second: str) -> Relation | None:
    def share_a_line(groups: str) -> bool:
        return any({first, second} <= set(line.split()) for line in groups.splitlines())

    if first == second or share_a_line(_OVERLAPPING):
        return None
    return Relation.COMPATIBLE if share_a_line(_NEIGHBOURING) else Relation.UNRELATED


def _any_text(row: Row, chance: random.Random, share_held: float) -> str:
    return row.held if chance.random() < share_held else chance.choice(row.statements)[1]


def epoch(among: Sequence[Row], singles: Sequence[Span], chance: random.Random) -> tuple[list[Pair], list[Span]]:
    """Every written example, varied so that no two epochs are alike, and fresh random pairs."""
    chatter = defaultdict(list)
    for span in singles:
        if span.topic == "chatter" and span.lifetime == "LPN".index("N"):
            chatter[span.language].append(span.text)
    pairs = [_varied(row, *said, chatter[row.language], chance) for row in among for said in row.statements]
    pairs += random_pairs(among, Relation.UNRELATED, round(len(among) * _UNRELATED_A_ROW), chance)
    pairs += random_pairs(among, Relation.COMPATIBLE, round(len(among) * _NEIGHBOURS_A_ROW), chance)
    return (
        [pair._replace(statement=_retyped(pair.statement, chance), held=_retyped(pair.held, chance)) for pair in pairs],
        [span._replace(text=_retyped(span.text, chance)) for span in [*singles] * _SPAN_REPEATS],
    )


def _varied(row: Row, relation: Relation, statement: str, chatter: Sequence[str], chance: random.Random) -> Pair:
    held = row.held
    rewordings = [text for other, text in row.statements if other is Relation.REPEATS and text != statement]
    if rewordings and chance.random() < _SHARE_REWORDED:
        held = chance.choice(rewordings)
    # A held fact was once a statement, and two things that cannot both be true cannot in either order.
    if chance.random() < _SHARE_REVERSED:
        statement, held = held, statement
    if chatter and chance.random() < _SHARE_PADDED:
        statement = ". ".join(chance.sample([statement.rstrip(".。"), chance.choice(chatter).rstrip(".。")], 2))
    return Pair(row.language, statement, held, relation)


def _retyped(text: str, chance: random.Random) -> str:
    """Capitals and full stops must not give the label away."""
    if chance.random() >= _SHARE_RETYPED:
        return text
    bare = text.rstrip(".。")
    stop = "." * text[-1].isalnum() if text[-1] < "\u3000" else ""
    return chance.choice([bare.lower(), bare, text[0].upper() + text[1:] + stop])
