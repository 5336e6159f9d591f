"""Deciding which marks end a clause, and which only part the items of a list or the words of an address.

An introduction is told by its shape, since the rules may understand few of its words.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Final

from privmem.merge.judges.rules import marks, predicates
from privmem.merge.judges.rules.claims import LISTED, LOOSELY_READ, MANY_VALUED, MEMBER, NAMES, OPAQUE, PLACES
from privmem.merge.judges.rules.language import language, languages_of
from privmem.merge.judges.rules.lexicon import is_town
from privmem.merge.judges.rules.marks import Piece
from privmem.text.markers import markers

DIVIDERS: Final = frozenset({"bar", "label", "emoji"})
_LISTS: Final = frozenset({"comma", "slash", "space"})
"""The marks that may also part the items of a list."""
_SELF_CONTAINED: Final = NAMES | PLACES | {"age", "pronouns", "timezone", "job"}
"""Nothing that follows a comma adds to one of these."""
_FEWEST_FIELDS: Final = 3
_MOST_FIELDS: Final = 60
_MOST_RUN_ONS: Final = 16
_WORDS_IN_A_CLAUSE: Final = 3


class _Fragment:
    """The words between two marks, read as if they stood alone."""

    def __init__(self, text: str, piece: Piece) -> None:
        self.start, self.end, self.edge, _ = piece
        self.typed = text[self.start : self.end]
        self.predicate, claims = predicates.read(self.typed)
        self.spoken, self.words = self.predicate.language, self.predicate.respelled
        self.says = {claim.attribute for claim in claims if not claim.implied}
        is_own = self.predicate.subject == MEMBER
        self.is_age = bool((is_own and self.says & {"age", "pronouns"}) or markers().age.search(self.words))
        self.fills_a_field = self.is_age or (is_own and bool(self.says - MANY_VALUED))
        self.length = len(self.words.split()) if self.spoken.spaced else len(self.words) // 2

    @property
    def has_label(self) -> bool:
        return bool(re.match(rf"\W{{0,4}}(?:{marks.LABEL}|\w{{2,12}}(?: \w{{2,12}})?: )", self.typed))

    @property
    def ends_in_place(self) -> bool:
        last = [] if self.says & NAMES else self.spoken.words(self.words)[-1:]
        return bool(self.says & PLACES) or any("place" in word.classes or is_town(word.spelling) for word in last)

    @property
    def is_bare(self) -> bool:
        """It has neither a subject nor a verb that the rules know."""
        return self.says <= LOOSELY_READ - LISTED and not (self.predicate.denials or self.predicate.names_someone)

    @property
    def is_name(self) -> bool:
        is_short = self.length < _WORDS_IN_A_CLAUSE - self.spoken.spaced
        return self.is_bare and bool(self.typed.istitle() or self.spoken.bare_name.fullmatch(self.words) or is_short)


def clauses_in(text: str) -> Iterator[Piece]:
    blanked = marks.masked(text)
    pieces = list(marks.pieces(blanked))
    wide = {at for at, piece in enumerate(pieces) if text[piece.start - 1] == "／"}
    # One slash is more often "or", and several may part a list: 興趣：潛水／攝影／看展.
    if len(wide) > 1 and (_Fragment(text, pieces[1]).says or not _Fragment(text, pieces[0]).says & LISTED):
        pieces = [piece._replace(edge="bar") if at in wide else piece for at, piece in enumerate(pieces)]
    for part in _fields(text, pieces) or marks.parted_only_by(marks.FULL_EDGES, pieces):
        for clause in _at_joints(blanked, part):
            yield from _at_run_ons(text, blanked, clause)


def has_several(text: str) -> bool:
    """Whether a text has the look of several fields, even if it cannot be cut: "noor 27 utrecht florist"."""
    edges = [piece.edge for piece in marks.pieces(marks.masked(text)) if piece.edge not in ("stop", "conjunction")]
    return len(edges) >= _FEWEST_FIELDS - 1 or not {"bar", "label"}.isdisjoint(edges)


def has_age_and_more(clause: str) -> bool:
    """Fields may have nothing between them: "noor 27 utrecht florist", 花屋をやっている27歳です."""
    number = re.search(r"(?<![\d:.])[1-7]\d(?![\d:])", clause)
    if not number:
        return False
    words = _Fragment(clause, Piece(0, len(clause)))
    is_age = words.is_age or markers().age.match(clause[number.start() :]) or not words.predicate.names_someone
    return bool(is_age) and words.length > _WORDS_IN_A_CLAUSE


def _at_joints(blanked: str, part: Piece) -> Iterator[Piece]:
    """Divide a sentence or a field where its language begins a new clause."""
    start, end, edge, is_field = part
    sentence = blanked[start:end]
    for joint in language(languages_of(sentence)[0]).joint.finditer(sentence):
        before = blanked[start : part.start + joint.start()].rstrip()
        if before and joint.end() < len(sentence):
            yield Piece(start, start + len(before), edge, is_field)
            start, edge, is_field = part.start + joint.end(), joint.lastgroup or "conjunction", False
    yield Piece(start, end, edge, is_field)


def _at_run_ons(text: str, blanked: str, clause: Piece) -> Iterator[Piece]:
    """Divide where nothing shows a joint but that the words before are complete: "i am from leeds i drive a bus"."""
    run_on = language(languages_of(blanked[clause.start : clause.end])[0]).run_on
    for gap in islice(run_on.finditer(blanked, clause.start, clause.end), _MOST_RUN_ONS):
        before = Piece(clause.start, gap.start(), clause.edge, clause.is_field)
        after = re.split("[,，、]", blanked[gap.end() : clause.end], maxsplit=1)[0]
        following = Piece(gap.end(), gap.end() + len(after), "comma" if gap[0].strip() else "space")
        if (
            after
            and before.start < before.end
            and text[before.end - 1] != ":"
            and _is_complete(text, before, following)
        ):
            yield before
            clause = Piece(gap.end(), clause.end, following.edge)
    yield clause


def _is_complete(text: str, before: Piece, following: Piece) -> bool:
    first, at_comma = _Fragment(text, before), following.edge == "comma"
    if at_comma and markers().opener.match(first.typed) and markers().opener.match(text, following.start):
        return True
    is_bare = not first.says - {"is"}
    if at_comma and is_bare and not first.spoken.bare_name.fullmatch(first.words):
        return False
    if not at_comma and (not first.says or first.spoken.relative.search(first.words)):
        return False
    second = _Fragment(text, following)
    if not second.predicate.text or second.spoken.dependent.match(second.words) or _continues_a_value(second, first):
        return False
    if at_comma and is_bare:  # "Sam, 24".
        return not second.says.isdisjoint(_SELF_CONTAINED)
    # Other words may be a list, or only describe the last word: "I have a gym card I never use".
    is_new = second.says - (MANY_VALUED | (first.says - {"favourite"}) if at_comma else LOOSELY_READ - {"have"})
    return first.says <= _SELF_CONTAINED or bool(is_new)


def _fields(text: str, pieces: list[Piece]) -> list[Piece]:
    """The fields of an introduction. Any other text has none."""
    if not _FEWEST_FIELDS <= len(pieces) <= _MOST_FIELDS:
        return []
    edges = Counter(piece.edge for piece in pieces)
    if edges["item"]:
        return []
    if any(a.edge == b.edge == "dash" for a, b in pairwise(pieces)):
        pieces = [piece._replace(edge="bar") if piece.edge == "dash" else piece for piece in pieces]
    elif edges["dash"] > 1:
        pieces = marks.parted_only_by(set(edges) - {"dash"}, pieces)  # "name - Noor, age - 27"
    has_dividers = sum(edges[edge] for edge in DIVIDERS) >= _FEWEST_FIELDS - 1
    dividing = {edge for edge in edges if edges[edge] > 1 or edge == "comma"} - (_LISTS if has_dividers else set())
    groups: list[list[_Fragment]] = []
    for fragment in (_Fragment(text, piece) for piece in pieces):
        if not groups or _begins_a_field(fragment, groups[-1], divides=fragment.edge in dividing):
            groups.append([])
        groups[-1].append(fragment)
        _take_in_earlier_items(groups)
    if not _is_introduction([group[0] for group in groups], has_dividers=has_dividers):
        return []
    return [Piece(g[0].start, g[-1].end, "label" if g[0].has_label else g[0].edge, is_field=True) for g in groups]


def _is_introduction(heads: list[_Fragment], *, has_dividers: bool) -> bool:
    """Whether fields that begin so are one: they give an age, or enough of them show it together."""
    first, *rest = heads
    if not rest or (first.is_bare and first.spoken.scene.match(first.words)):
        return False
    if any(head.is_age for head in heads):
        return True
    filled = {min(head.says) for head in heads if head.fills_a_field}
    # Many a word is also a town: "apple, orange, pear".
    places = (head for head in rest if (head.edge != "comma" or not head.typed.islower()) and head.ends_in_place)
    return len(heads) >= _FEWEST_FIELDS and (
        len(filled) > 1
        or sum(head.has_label for head in heads) > 1
        or not first.says.isdisjoint(NAMES)
        or (has_dividers and (first.is_name or bool(filled)))
        or (first.is_name and (bool(filled) or any(places)))
        or sum(head.predicate.names_someone and not head.says for head in heads) > 1
    )


def _begins_a_field(fragment: _Fragment, group: list[_Fragment], *, divides: bool) -> bool:
    """`divides` tells that this text sets its fields apart with the kind of mark that is before the fragment."""
    group = [each for each in group if each.predicate.text]
    if not group:
        return False
    last, edge = group[-1], fragment.edge
    if edge == "stop" or fragment.has_label:
        return True
    if fragment.predicate.names_someone:  # "My wife and I" is one subject.
        return edge != "conjunction" or bool(last.says) or not (last.is_name or last.spoken.own.match(last.words))
    # An emoji or a space may stand inside a clause: "I love 🍕 pizza and 🍣 sushi".
    if not fragment.predicate.text or (edge != "comma" and last.spoken.unfinished.search(last.words[-20:])):
        return False
    if edge in ("bar", "label") or (edge == "emoji" and divides):
        return True
    if _continues_a_value(fragment, last):
        return False
    if fragment.fills_a_field or fragment.says & {"like", "allergy"}:
        return edge != "conjunction" or fragment.says != last.says
    if edge == "conjunction" and last.is_bare and last.ends_in_place:  # "Leeds and big into chess".
        return fragment.length >= _WORDS_IN_A_CLAUSE and not fragment.ends_in_place
    return _ends_a_list(fragment, group) if edge in _LISTS and divides else last.is_age


def _ends_a_list(fragment: _Fragment, group: list[_Fragment]) -> bool:
    """Whether words that the rules do not understand are surely no further item under the field's verb."""
    first = group[0]
    if any(each.predicate.denials or markers().denial.search(each.typed) for each in group):
        return False
    if first.fills_a_field or "have" in fragment.says:
        return True
    if first.has_label or first.says & LISTED:
        return False
    gives_a_name = not first.start and (
        first.spoken.bare_name.fullmatch(fragment.words) or first.typed.split()[-1].istitle()
    )
    is_clause = fragment.length >= _WORDS_IN_A_CLAUSE
    return first.is_name or is_clause or (first.says <= OPAQUE and bool(gives_a_name or group[-1].ends_in_place))


def _continues_a_value(fragment: _Fragment, last: _Fragment) -> bool:
    """A date, a row of numbers, or an address."""
    ends_in_number = bool(re.search(r"\d\W*$", last.typed))
    if fragment.typed[0].isdigit():
        return ends_in_number and not (last.is_age and fragment.length > 1)
    if fragment.edge != "comma" or fragment.says - {"is"} or last.is_age or not (last.start or last.fills_a_field):
        return False
    is_place = any(word.classes & {"place", "area"} for word in fragment.spoken.words(fragment.words))
    is_place |= fragment.typed.isupper() or (fragment.typed.istitle() and not last.is_name)
    return fragment.length < _WORDS_IN_A_CLAUSE and is_place and (ends_in_number or last.ends_in_place)


def _take_in_earlier_items(groups: list[list[_Fragment]]) -> None:
    """Where the verb comes last, a list stands before it: 豚肉、牛肉は食べません."""
    verb = groups[-1][0]
    if not verb.spoken.verb_comes_last or verb.fills_a_field or not re.search("[がをはも]", verb.typed):
        return
    while len(groups) > 1 and groups[-1][0].edge in _LISTS:
        item = groups[-2][-1]
        if not item.is_bare or item.is_age or item.ends_in_place or not item.start or item.typed[-1] in "てです":
            return
        groups[-2:] = [groups[-2] + groups[-1]]
