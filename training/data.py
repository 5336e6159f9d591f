"""Reading the labelled text, and drawing an epoch's examples from it."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import accumulate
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
_BROAD: Final = frozenset({"tastes", "history", "skills"})  # Each is a neighbour of every topic.
_UNRELATED_A_ROW: Final = 0.45
_NEIGHBOURS_A_ROW: Final = 0.35
_SPAN_REPEATS: Final = 2
_SHARE_REWORDED: Final = 0.35
_SHARE_REVERSED: Final = 0.3
_SHARE_PADDED: Final = 0.05
_SHARE_RETYPED: Final = 0.2
_SHARE_JOINED: Final = 0.14
_CUT_REPEATS: Final = 4
_JOINED_A_SPAN: Final = 0.25
_CUT: Final = "¦"


class Relation(IntEnum):
    """In the order of the pair head's outputs."""

    REPLACES = 0
    COMPATIBLE = 1
    REPEATS = 2
    UNRELATED = 3


_SIGNS: Final = {"!": Relation.REPLACES, "~": Relation.REPLACES, "+": Relation.COMPATIBLE, "=": Relation.REPEATS}
_PART_STAYS: Final = {"!": False, "~": True}
_JOINTS: Final = {"en": (", ", ", ", " and ", ", and ", ". "), "zh": ("，", "，", " ", "。"), "ja": ("、", "、", "。")}


class Row(NamedTuple):
    language: str
    topic: str
    held: str
    statements: list[tuple[str, str]]
    """Each with its sign."""


class Pair(NamedTuple):
    language: str
    statement: str
    held: str
    relation: Relation
    part_stays: bool | None = None
    """Whether a replaced fact also says something that is still true. `None` if that is not known."""


class Cuts(NamedTuple):
    language: str
    text: str
    starts: list[int]
    """Where each piece but the first begins."""


class Span(NamedTuple):
    language: str
    topic: str
    text: str
    lifetime: int
    kind: int
    sensitive: bool


def rows(*, validation: bool) -> list[Row]:
    return [
        Row(language, topic, held, [(part[0], part[1:].strip()) for part in parts])
        for language, topic, (held, *parts) in _lines("pairs", validation=validation)
    ]


def spans(*, validation: bool) -> list[Span]:
    return [
        Span(language, topic, text, "LPN".index(labels[0]), "npb".index(labels[1]), labels.endswith("s"))
        for language, topic, (labels, text) in _lines("spans", validation=validation)
    ]


def cuts(*, validation: bool) -> list[Cuts]:
    return [_cuts(language, " | ".join(parts)) for language, _, parts in _lines("cuts", validation=validation)]


def _cuts(language: str, marked: str) -> Cuts:
    pieces = marked.split(_CUT)
    return Cuts(language, "".join(pieces), list(accumulate(map(len, pieces[:-1]))))


def _lines(folder: str, *, validation: bool) -> Iterator[tuple[str, str, list[str]]]:
    for path in sorted((FOLDER / folder).glob("*.txt")):
        topic = ""
        for line in filter(None, map(str.strip, path.read_text("utf-8").splitlines())):
            if line.startswith("[") and line.endswith("]") and " " not in line:
                topic = line.strip("[]")
            elif topic and not line.startswith("# ") and (topic in VALIDATION_TOPICS) == validation:
                yield path.name.split("-")[0], topic, [part.strip() for part in line.split(" | ")]


def written_pairs(among: Sequence[Row]) -> list[Pair]:
    return [
        Pair(row.language, text, row.held, _SIGNS[sign], _PART_STAYS.get(sign))
        for row in among
        for sign, text in row.statements
    ]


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
    return Relation.COMPATIBLE if share_a_line(_NEIGHBOURING) or _BROAD & {first, second} else Relation.UNRELATED


def _any_text(row: Row, chance: random.Random, share_held: float) -> str:
    return row.held if chance.random() < share_held else chance.choice(row.statements)[1]


def pairs_of_an_epoch(among: Sequence[Row], singles: Sequence[Span], chance: random.Random) -> list[Pair]:
    """Every written pair, varied so that no two epochs are alike, and fresh random ones."""
    chatter, by_language = defaultdict(list), defaultdict(list)
    for span in singles:
        if span.topic == "chatter" and span.lifetime == "LPN".index("N"):
            chatter[span.language].append(span.text)
    for row in among:
        by_language[row.language].append(row)
    pairs = [
        _varied(row, *said, chatter[row.language], chance.choice(by_language[row.language]), chance)
        for row in among
        for said in row.statements
    ]
    pairs += random_pairs(among, Relation.UNRELATED, round(len(among) * _UNRELATED_A_ROW), chance)
    pairs += random_pairs(among, Relation.COMPATIBLE, round(len(among) * _NEIGHBOURS_A_ROW), chance)
    return [p._replace(statement=_retyped(p.statement, chance), held=_retyped(p.held, chance)) for p in pairs]


def spans_of_an_epoch(singles: Sequence[Span], chance: random.Random) -> list[Span]:
    return [span._replace(text=_retyped(span.text, chance)) for span in [*singles] * _SPAN_REPEATS]


def joined_spans(singles: Sequence[Span], chance: random.Random) -> list[Cuts]:
    """A fact among other spans of its language. A span of one or two words could be taken for an item of a list."""
    by_language = defaultdict(list)
    for span in singles:
        if len(span.text.split()) > 2 or (span.language in ("zh", "ja") and len(span.text) > 4):
            by_language[span.language].append(span)
    facts = [span for each in by_language.values() for span in each if span.lifetime == "LPN".index("L")]
    made = []
    for fact in chance.choices(facts, k=round(len(singles) * _JOINED_A_SPAN)):
        others = [s for s in chance.sample(by_language[fact.language], chance.randrange(3)) if s.topic != fact.topic]
        first, *rest = [span.text.rstrip(".。") for span in chance.sample([fact, *others], 1 + len(others))]
        made.append(_cuts(fact.language, first + "".join(_joint(fact.language, chance) + _CUT + text for text in rest)))
    return made


def cuts_of_an_epoch(written: Sequence[Cuts], singles: Sequence[Span], chance: random.Random) -> list[Cuts]:
    retyped = [each._replace(text=each.text.lower()) for each in written]
    return [*written] * (_CUT_REPEATS - 1) + retyped + joined_spans(singles, chance)


def _joint(language: str, chance: random.Random) -> str:
    return chance.choice(_JOINTS.get(language, (", ", ", ", ". ")))


def _varied(row: Row, sign: str, statement: str, chatter: Sequence[str], other: Row, chance: random.Random) -> Pair:
    held, part_stays = row.held, _PART_STAYS.get(sign)
    rewordings = [text for each, text in row.statements if each == "=" and text != statement]
    if rewordings and chance.random() < _SHARE_REWORDED:
        held = chance.choice(rewordings)
    # A held fact was once a statement, and two things that cannot both be true cannot in either order.
    if not part_stays and chance.random() < _SHARE_REVERSED:
        statement, held, part_stays = held, statement, None
    elif sign != "=" and _relation(row.topic, other.topic) is not None and chance.random() < _SHARE_JOINED:
        held = _joint(row.language, chance).join(chance.sample([held.rstrip(".。"), other.held.rstrip(".。")], 2))
        part_stays = None if part_stays is None else True
    if chatter and chance.random() < _SHARE_PADDED:
        statement = ". ".join(chance.sample([statement.rstrip(".。"), chance.choice(chatter).rstrip(".。")], 2))
    return Pair(row.language, statement, held, _SIGNS[sign], part_stays)


def _retyped(text: str, chance: random.Random) -> str:
    """Capitals and full stops must not give the label away."""
    if chance.random() >= _SHARE_RETYPED:
        return text
    bare = text.rstrip(".。")
    stop = "." * text[-1].isalnum() if text[-1] < "\u3000" else ""
    return chance.choice([bare.lower(), bare, text[0].upper() + text[1:] + stop])
