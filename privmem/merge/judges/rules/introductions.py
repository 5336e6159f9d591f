"""Cutting an introduction into its fields by its shape, since the rules may understand few of its words."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise
from typing import Final

from privmem.merge.judges.rules import predicates, sentences, spelling
from privmem.merge.judges.rules.claims import LISTED, LOOSELY_READ, MANY_VALUED, MEMBER, NEVER_OF_PETS, OPAQUE, UNKNOWN
from privmem.merge.judges.rules.clauses import read_clauses
from privmem.merge.judges.rules.language import language, languages_of
from privmem.merge.judges.rules.lexicon import is_town
from privmem.text.markers import markers
from privmem.text.scripts import HAN, KANA, KATAKANA, PICTURES

_FEWEST_FIELDS: Final = 3
_MOST_FIELDS: Final = 60
_WORDS_IN_A_CLAUSE: Final = 3
_LETTERS_IN_A_WORD: Final = 2
"""In a script without spaces."""
_LISTS: Final = frozenset({"comma", "slash", "space"})
"""The marks that may also part the items of a list."""
_DIVIDERS: Final = frozenset({"bar", "label", "emoji"})
_WHO: Final = frozenset({"age", "pronouns"})


class _Marks:
    def __init__(self) -> None:
        known, cjk = markers(), f"[{HAN}{KANA}]"
        emoji = rf"(?:[{PICTURES}][\ufe0f\u200d]*+|<a?:\w+:\d+>)++"
        label = r"(?:[【\[][\w ]{1,16}[】\]]|(?:(?-i:[A-Z])[a-z]{1,11}|\w{2,5}(?<=[^ -~]))(?::[ ]|：))"
        self.label = re.compile(rf"\W{{0,4}}(?:{label}|\w{{2,12}}(?:[ ]\w{{2,12}})?:[ ])")
        bullet, conjunction = sentences.BULLET.replace(" ", "[ ]"), known.conjunction.pattern
        not_a_slash = r"(?<=\d)/\d|(?<=\b[yw])/|/(?:her|him|them|they|his|hers|or|s|j)\b"
        self.edge = re.compile(
            rf"""(?P<stop>(?:(?<=[.!?])(?<!\.\.)[^\S\n]|(?<=[。！？])(?![。！？])|\n)\s*+{bullet}?)
            | [^\S\n]?(?:
                (?P<bar>[|｜•;；]++|//++|(?<=\s)[·・~～/／](?=\s))
                | (?P<comma>[，、]|,(?!\d{{3}})(?:[ ]{conjunction}(?=[ ]))?)
                | (?P<dash>(?<=\s)[-–—]++(?=\s))
                | (?P<slash>(?!{not_a_slash})[/／]|(?!(?<=[{KATAKANA}]).[{KATAKANA}])[・·])
            )[^\S\n]*+
            | (?<=[\w)])(?:
                [ ]?(?P<emoji>)(?={emoji}[ ]?[\w*])
                | (?:\s|(?=【))(?P<label>)(?={label})
                | (?P<space>(?:(?<={cjk})|(?=\s++{cjk}))[ \u3000]++(?=\w))
                | (?P<joint>[ ](?=\w+[ ]){conjunction}[ ])
            )""",
            re.VERBOSE,
        )
        self.word = re.compile(r"\w")
        self.number = re.compile(r"\d\W*$")
        self.two_digits = re.compile(r"(?<![\d:.])[1-7]\d(?![\d:])")
        self.particle = re.compile("[がをはも]")


_marks = cache(_Marks)


class _Fragment:
    """The words between two marks, read as if they stood alone."""

    def __init__(self, text: str, blanked: str, start: int, end: int, edge: str) -> None:
        self.start, self.end, self.edge = start, end, edge
        self.typed = typed = blanked[start:end]
        known, tidied = markers(), spelling.tidy(text[start:end])
        self.spoken = spoken = language(languages_of(typed)[0])
        self.predicate = predicate = predicates.parse(spoken, typed, tidied[0])
        words = predicate.respelled
        claims = [claim for clause in read_clauses(text[start:end], tidied) for claim in clause.claims]
        self.says = {claim.attribute for claim in claims if not claim.implied}
        self.classes = {name for word in spoken.words(predicate.text) for name in word.classes}
        self.has_label = bool(_marks().label.match(typed))
        self.is_denied = bool(predicate.denials or known.denial.search(typed))
        self.is_age = bool(self.says & _WHO or known.age.search(words))
        self.fills_a_field = self.is_age or bool(self.says - MANY_VALUED)
        self.names_member = bool(known.opener.match(typed) or (predicate.subject_wording and not spoken.spaced))
        self.meets_someone = bool(
            self.classes & {"kin", "person"} or "<@" in typed or spoken.someone.search(words) or known.kin.search(typed)
        )
        is_led_by_them = spoken.own.match(words) or (known.kin.search(typed) and not self.names_member)
        self.is_of_another = (self.meets_someone or "pet" in self.classes) and bool(
            is_led_by_them
            or any(claim.subject not in (MEMBER, UNKNOWN) for claim in claims)
            or (not spoken.spaced and any("kin" in word.classes for word in spoken.words(predicate.text)[:1]))
        )
        self.is_empty = not claims or bool(known.greeting.fullmatch(typed))
        self.ends_in_place = bool(self.says & {"home", "origin"}) or (
            any("place" in w.classes or (spoken.spaced and is_town(w.spelling)) for w in spoken.words(words)[-1:])
        )
        self.length = len(words.split()) if spoken.spaced else len(words) // _LETTERS_IN_A_WORD
        self.is_clause = self.length >= _WORDS_IN_A_CLAUSE and not known.joins.search(typed)
        self.is_bare = self.says <= LOOSELY_READ - LISTED and not (self.is_denied or self.names_member)
        self.is_name = self.is_bare and (self.length < _WORDS_IN_A_CLAUSE - spoken.spaced or typed.istitle())
        self.is_quoting = not self.says - LOOSELY_READ and bool(
            known.fiction.search(typed) or spoken.report.search(words) or sentences.is_quotation(text[start:end])
        )
        self.governs = bool(spoken.frame.search(words)) or (
            not (self.fills_a_field or self.is_denied) and bool(spoken.governing.search(words))
        )
        self.leans = not self.is_age and any(
            mark.search(words) if mark is spoken.pronoun else mark.match(words)
            for mark in (spoken.dependent, spoken.comment, spoken.afterthought, spoken.pronoun)
        )


def fields(text: str) -> list[tuple[int, int]]:
    """Where each field of an introduction begins and ends. Any other text has none."""
    blanked = sentences.masked(text)
    spans = list(islice(_spans(blanked), _MOST_FIELDS + 1))
    if not _FEWEST_FIELDS <= len(spans) <= _MOST_FIELDS or sentences.has_numbered_items(blanked):
        return []
    fragments = [_Fragment(text, blanked, *span) for span in spans]
    edges = Counter(fragment.edge for fragment in fragments)
    has_dividers = sum(edges[edge] for edge in _DIVIDERS) >= _FEWEST_FIELDS - 1
    if edges["dash"] > 1 and not any(a.edge == b.edge == "dash" for a, b in pairwise(fragments)):
        for fragment, following in pairwise(fragments):  # "name - Noor, age - 27"
            if following.edge == "dash":
                fragment.has_label, following.edge = True, "colon"
    groups = [fragments[:1]]
    for fragment in fragments[1:]:
        divides = edges[fragment.edge] > 1 or fragment.edge == "comma"
        if _begins_a_field(fragment, groups[-1], divides=divides and not (has_dividers and fragment.edge in _LISTS)):
            groups.append([fragment])
            _take_in_earlier_items(groups)
        else:
            groups[-1].append(fragment)
    if not _is_introduction([group[0] for group in groups]):
        return []
    return [(group[0].start, group[-1].end) for group in groups]


def without_cuts_after_others(text: str, parts: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Once someone else has come up, words with no subject may be about them: "My partner is Kai, they/them"."""
    blanked, is_of_them = sentences.masked(text), False
    kept: list[tuple[int, int]] = []
    for start, end in parts:
        part = _Fragment(text, blanked, start, end, "stop")
        if is_of_them and not part.names_member:
            kept[-1] = (kept[-1][0], end)
        else:
            kept.append((start, end))
            is_of_them = False
        is_of_them |= part.meets_someone
    return kept


def has_several(text: str) -> bool:
    """Whether a text has the marks of several fields, even if it cannot be cut at them."""
    edges = [
        edge for _, _, edge in islice(_spans(sentences.masked(text)), _MOST_FIELDS) if edge not in ("stop", "joint")
    ]
    return len(edges) >= _FEWEST_FIELDS - 1 or not {"bar", "label"}.isdisjoint(edges)


def has_age_and_more(clause: str) -> bool:
    """Fields may have nothing between them: "noor 27 utrecht florist", 花屋をやっている27歳です."""
    number = _marks().two_digits.search(clause)
    if not number:
        return False
    fragment = _Fragment(clause, clause, 0, len(clause), "stop")
    is_age = fragment.is_age or markers().age.match(clause[number.start() :]) or not fragment.names_member
    return bool(is_age) and fragment.length > _WORDS_IN_A_CLAUSE


def _spans(blanked: str) -> Iterator[tuple[int, int, str]]:
    """Each stretch of words, and the kind of mark before it."""
    marks, start, kind = _marks(), 0, "stop"
    while word := marks.word.search(blanked, start):
        edges = marks.edge.finditer(blanked, word.end())
        edge = next((each for each in edges if not _follows_an_abbreviation(blanked, each.start())), None)
        stretch = blanked[start : edge.start() if edge else None]
        yield start + len(stretch) - len(stretch.lstrip()), start + len(stretch.rstrip()), kind
        if not edge:
            return
        start, kind = edge.end(), edge.lastgroup or ""


def _follows_an_abbreviation(blanked: str, position: int) -> bool:
    """Or an ordinal, as in "1. FC Köln"."""
    is_ordinal = blanked[max(position - 3, 0) : position - 1].strip() in set("123456789")
    return blanked[position - 1] == "." and (is_ordinal or sentences.is_abbreviation(blanked, position - 1))


def _is_introduction(heads: list[_Fragment]) -> bool:
    """Whether fields that begin so are one: they give an age, or enough of them show it together."""
    first, *rest = heads
    if not rest or first.is_of_another or (first.is_bare and first.spoken.scene.match(first.predicate.respelled)):
        return False
    if any(head.is_age for head in heads):
        return True
    filled = {min(head.says) for head in heads if head.says and head.fills_a_field}
    has_dividers = sum(head.edge in _DIVIDERS for head in rest) >= _FEWEST_FIELDS - 1
    # Many a word is also a town: "apple, orange, pear".
    has_place = any(head.ends_in_place and (head.edge != "comma" or not head.typed.islower()) for head in rest)
    return len(heads) >= _FEWEST_FIELDS and (
        len(filled) > 1
        or (has_dividers and (first.is_name or first.has_label or bool(filled)))
        or (first.is_name and (bool(filled) or has_place))
        or sum(head.names_member and head.says <= OPAQUE for head in heads) > 1
    )


def _begins_a_field(fragment: _Fragment, group: list[_Fragment], *, divides: bool) -> bool:
    """`divides` tells that this text sets its fields apart with the kind of mark that is before the fragment."""
    group = [each for each in group if not each.is_empty]
    if not group or fragment.edge == "colon" or (fragment.is_empty and fragment.edge != "stop"):
        return False
    first, last, edge = group[0], group[-1], fragment.edge
    if fragment.leans or last.typed.endswith((":", "：")) or any(each.is_quoting for each in group):
        return False
    is_divided = edge in ("bar", "label") or (edge in ("dash", "emoji") and divides and not first.is_of_another)
    if fragment.has_label or (is_divided and not _is_unfinished(last)):
        return True
    if edge != "stop" and any(each.governs for each in group) and not fragment.predicate.changed:
        return False
    if fragment.names_member or fragment.is_of_another:
        return edge != "joint" or not first.is_of_another
    if any(each.meets_someone or "pet" in each.classes for each in group) and not _is_own_again(fragment, group):
        return False
    if edge == "stop":
        return fragment.fills_a_field or not any(each.typed.endswith((":", "：")) for each in group)
    if _continues_a_value(fragment, last):
        return False
    if fragment.fills_a_field or fragment.says & {"like", "allergy"}:
        return not (edge == "joint" and fragment.says == last.says) and (edge != "space" or not _is_unfinished(last))
    if edge in _LISTS and divides:
        return _ends_a_list(fragment, group)
    if edge == "joint":
        return first.is_bare and last.ends_in_place and fragment.is_clause and not fragment.ends_in_place
    return last.is_age


def _ends_a_list(fragment: _Fragment, group: list[_Fragment]) -> bool:
    """Whether words that the rules do not understand are surely no further item under the field's verb."""
    first, last = group[0], group[-1]
    if any(each.is_denied for each in group):
        return False
    if first.fills_a_field or "have" in fragment.says:
        return True
    if first.has_label or first.says & LISTED:
        return False
    is_a_name = first.is_bare and fragment.spoken.bare_name.fullmatch(fragment.predicate.respelled)
    gives_a_name = not first.start and bool(is_a_name or first.typed.split()[-1].istitle())
    return first.is_name or fragment.is_clause or (first.says <= OPAQUE and (last.ends_in_place or gives_a_name))


def _is_unfinished(fragment: _Fragment) -> bool:
    """An emoji or a space may stand inside a clause: "I love 🍕 pizza and 🍣 sushi"."""
    words = fragment.predicate.respelled.split()
    return bool(fragment.spoken.unfinished.search(" ".join(words[-2:])))


def _is_own_again(fragment: _Fragment, group: list[_Fragment]) -> bool:
    """After "I have a sister" or "two cats", words with no subject may be about them."""
    if any(each.is_of_another for each in group) or fragment.is_age:
        return False
    if not any(each.meets_someone for each in group) and fragment.says and fragment.says <= NEVER_OF_PETS | {"diet"}:
        return True
    # Only English shows by the verb that it is not: "lives in Cork".
    is_understood = bool(fragment.says - LOOSELY_READ) and "name" not in fragment.says
    return fragment.spoken.spaced and is_understood and not fragment.predicate.text.partition(" ")[0].endswith("s")


def _continues_a_value(fragment: _Fragment, last: _Fragment) -> bool:
    """A date, a row of numbers, or an address."""
    if fragment.typed.isdigit() and last.names_member and last.length > _WORDS_IN_A_CLAUSE and not last.fills_a_field:
        return True  # "I take a big size, 46".
    if fragment.typed[0].isdigit():
        return bool(_marks().number.search(last.typed) or "month" in last.classes) and not (
            last.is_age and fragment.length > 1
        )
    if fragment.fills_a_field or last.is_age or not (last.start or last.fills_a_field):
        return False
    if not fragment.spoken.spaced:
        return "place" in last.classes and "place" in fragment.classes and fragment.is_name
    is_place = fragment.typed.isupper() or fragment.ends_in_place or "area" in fragment.classes
    is_place |= fragment.typed.istitle() and not last.is_name
    ends_in_place = last.ends_in_place or _marks().number.search(last.typed)
    return fragment.edge == "comma" and fragment.length < _WORDS_IN_A_CLAUSE and is_place and bool(ends_in_place)


def _take_in_earlier_items(groups: list[list[_Fragment]]) -> None:
    """Where the verb comes last, a list stands before it: 豚肉、牛肉は食べません."""
    verb = groups[-1][0]
    if not verb.spoken.verb_comes_last or verb.fills_a_field or not _marks().particle.search(verb.typed):
        return
    while len(groups) > 1 and groups[-1][0].edge in _LISTS:
        item = groups[-2][-1]
        if not item.is_bare or item.is_age or "place" in item.classes or not item.start or item.typed[-1] in "てです":
            return
        groups[-2:] = [groups[-2] + groups[-1]]
