"""Finding where the sentences, fields, numbered items and clauses of a text begin and end."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise
from typing import NamedTuple

from privmem.merge.judges.rules import predicates, spelling
from privmem.merge.judges.rules.claims import LISTED, LOOSELY_READ, MANY_VALUED, NAMES, OPAQUE, Opening
from privmem.merge.judges.rules.language import Language, language, languages_of
from privmem.text.markers import markers
from privmem.text.scripts import PICTURES

BULLET = r"(?:[-*•・] ++)"
NUMBER = r"(?:\d{1,2}(?:[.)] ++|[、）．](?!\d) *+))"
_ITEM = "\x00"
_SELF_CONTAINED = NAMES | {"age", "pronouns", "timezone", "job"}
_PLACES = frozenset({"home", "origin", "birthplace"})
_LONGEST_STATE_CODE = 3
_MOST_RUN_ONS = 16


class Piece(NamedTuple):
    start: int
    end: int
    opening: Opening


class _Marks:
    def __init__(self) -> None:
        self.plain = re.compile(r"(?:[A-Za-z0-9 ]++|'(?![sS]))++(?<! )[.!]?")
        self.end = re.compile(
            rf"(?P<item>{_ITEM}++)|(?P<field> ++[|/•·~] ++|(?<=\w)[|｜／](?=\w)| (?=[{PICTURES}]{{1,3}} ?\w{{2,12}}:))"
            rf"|(?P<stop>(?<![.!?])[.!?]++(?=\s|{_ITEM})|[。！？]++|；|;(?= )|(?=\n))\s*+{BULLET}?"
        )
        self.label = re.compile(r"\w{2,12}(?: \w{2,12})?(?:: |：)")
        self.number = re.compile(rf"(?<![\w.]){NUMBER}(?=\S)")
        self.any_opening = re.compile(r'["“「『《(（`~|]|://')
        pairs = zip("“「『《(（", "”」』》)）", strict=True)
        brackets = "|".join(f"[{left}][^{left}{right}]*+[{right}]" for left, right in pairs)
        brackets = rf"(?!\([a-z]{{2,4}}/[a-z/]{{2,9}}\))(?:{brackets})"  # "(she/her)" is a fact of its own.
        self.enclosed = re.compile(
            rf'```.*?```|`[^`]++`|\|\|.+?\|\||~~[^~]++~~|"[^"\n]*+"|\[[^][\n]*+\](?=\()|{brackets}|https?://[!-~]*[\w/]',
            re.DOTALL,
        )
        self.quotation = re.compile(r"""\s*+(?:>|~~|```|["“「『][^"“”「」『』]*+["”」』]\W*+$)""")
        self.block_quote = re.compile(r"^>>> (?s:.*)|^> .*", re.MULTILINE)


_marks = cache(_Marks)


def masked(text: str) -> str:
    """The text with each quotation, bracket, spoiler, link and piece of code blanked, so that none is cut open."""
    marks = _marks()
    for wanted, pattern in ((">" in text, marks.block_quote), (marks.any_opening.search(text), marks.enclosed)):
        if wanted:
            text = pattern.sub(lambda part: "_" * len(part[0]), text)
    return text


def pieces(text: str) -> Iterator[Piece]:
    """The clauses of a text, as far as its marks and conjunctions show them."""
    blanked = _with_items_marked(masked(text))
    has_fields, is_profile = _has_fields(blanked), bool(markers().profile.search(blanked))
    start, opening = 0, Opening.SENTENCE
    for end in _marks().end.finditer(blanked):
        if (end["field"] and not has_fields) or (end["stop"] == "." and is_abbreviation(blanked, end.start())):
            continue
        yield from _clauses_of(
            text, blanked[start : end.end("stop") if end["stop"] else end.start()], start, opening, is_profile
        )
        start = end.end()
        opening = Opening.ITEM if end["item"] else Opening.FIELD if end["field"] else Opening.SENTENCE
    yield from _clauses_of(text, blanked[start:], start, opening, is_profile)


def is_one_plain_clause(text: str) -> bool:
    """Whether a text is one clause of English letters and digits, with no mark that could change how it is read."""
    english = language("en")
    return bool(_marks().plain.fullmatch(text)) and not (english.joint.search(text) or english.run_on.search(text))


def may_say_more(clause: str, language_name: str) -> bool:
    """Whether a clause that no rule reads closely may hold a list or a second clause."""
    spoken = language(language_name)
    words = predicates.parse(spoken, clause, spelling.tidy(masked(clause))[0]).text
    if not spoken.spaced:  # Its words for "and" also mean "with", and are parts of other words.
        return bool(spoken.separator.search(words, 1))
    return bool(markers().joins.search(words) or spoken.run_on.search(words))


def is_quotation(clause: str) -> bool:
    """Whether a clause is all in quotes, in a block quote or a block of code, or struck out."""
    return bool(_marks().quotation.match(clause))


def is_abbreviation(text: str, full_stop: int) -> bool:
    return bool(markers().abbreviation.search(text, max(full_stop - 4, 0), full_stop))


def has_numbered_items(text: str) -> bool:
    return _with_items_marked(text) != text


def _has_fields(text: str) -> bool:
    """One slash is more often "or" than the edge of a field."""
    edges = [end["field"].strip() for end in _marks().end.finditer(text) if end["field"]]
    if set(edges) == {"/"} and _attributes(language(languages_of(text)[0]), text.partition("/")[0])[1] & LISTED:
        return False
    return len(edges) > 1 or edges in (["|"], ["｜"])


def _with_items_marked(text: str) -> str:
    """A number opens an item at the start of a line, or where it counts on from another: "I'm 30. I ski" has none."""
    numbers = list(_marks().number.finditer(text))
    items = {number.span() for number in numbers if text[number.start() - 1 : number.start()] in ("", "\n")}
    for first, second in pairwise(numbers):
        opens_list = first.span() in items or _value(first) == 1
        if opens_list and _value(second) == _value(first) + 1:
            items |= {first.span(), second.span()}
    for start, end in items:
        text = text[:start] + _ITEM * (end - start) + text[end:]
    return text


def _value(number: re.Match[str]) -> int:
    return int(number[0].rstrip(" .)、）．"))


def _clauses_of(text: str, sentence: str, offset: int, opening: Opening, is_profile: bool) -> Iterator[Piece]:
    if not (sentence := sentence.rstrip()):
        return
    start = 0
    spoken = language(languages_of(sentence)[0])
    for joint in spoken.joint.finditer(sentence):
        if (clause := sentence[start : joint.start()].rstrip()) and joint.end() < len(sentence):
            yield from _run_ons(spoken, text, clause, offset + start, opening, is_profile)
            start, opening = joint.end(), Opening.JOINT
    yield from _run_ons(spoken, text, sentence[start:], offset + start, opening, is_profile)


def _run_ons(
    spoken: Language, text: str, clause: str, offset: int, opening: Opening, is_profile: bool
) -> Iterator[Piece]:
    """Divide where nothing shows a joint but that the words before are complete: "i am from leeds i drive a bus"."""
    start = offset
    for gap in islice(spoken.run_on.finditer(clause), _MOST_RUN_ONS):
        before, after = text[start : offset + gap.start()], re.split("[,，、]", clause[gap.end() :], maxsplit=1)[0]
        if len(before) > predicates.LONGEST_CLAUSE:
            break
        if not (before and after) or before.endswith(":"):
            continue
        if (
            _ends_at_comma(spoken, before, after, is_profile)
            if gap[0].strip()
            else _ends_unmarked(spoken, before, after)
        ):
            yield Piece(start, offset + gap.start(), opening)
            start, opening = offset + gap.end(), Opening.JOINT
    yield Piece(start, offset + len(clause), opening)


def _ends_unmarked(spoken: Language, before: str, after: str) -> bool:
    """What follows may only describe the last word: "I have a gym card I never use"."""
    first, said = _attributes(spoken, before)
    if not said - OPAQUE or spoken.relative.search(first.respelled):
        return False
    return said <= _SELF_CONTAINED | _PLACES or bool(_attributes(spoken, after)[1] - (LOOSELY_READ - {"have"}))


def _ends_at_comma(spoken: Language, before: str, after: str, is_profile: bool) -> bool:
    """A comma may also go on with a list, an address or an aside."""
    (first, said), (second, next_said) = _attributes(spoken, before), _attributes(spoken, after)
    if spoken.dependent.match(second.respelled) or not second.text:
        return False
    if all(markers().opener.match(words) or _marks().label.match(words) for words in (before, after)):
        return True
    # A list's items are often read as doing or being something: "I like tea, playing chess".
    if is_profile and next_said - {"do", "is"}:
        return True
    if not said - {"is"}:
        return bool(next_said & _SELF_CONTAINED and spoken.bare_name.fullmatch(first.respelled))
    if said <= _PLACES:
        is_place = any(word.classes & {"place", "area"} for word in spoken.words(second.text))
        return bool(next_said) or not (
            is_place or after.istitle() or (spoken.spaced and len(after) <= _LONGEST_STATE_CODE)
        )
    return said <= _SELF_CONTAINED or (bool(next_said - MANY_VALUED) and said & next_said <= {"favourite"})


def _attributes(spoken: Language, words: str) -> tuple[predicates.Predicate, set[str]]:
    predicate = predicates.parse(spoken, words, spelling.tidy(words)[0])
    return predicate, {claim.attribute for claim in predicates.understand(predicate) if not claim.implied}
