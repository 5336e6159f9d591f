"""The marks that part a text, in any language: full stops, numbers, bars, commas, conjunctions and the like."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Final, NamedTuple

from privmem.text.markers import markers
from privmem.text.scripts import HAN, KANA, KATAKANA, PICTURES

NUMBER: Final = r"(?:\d{1,2}(?:[.)] ++|[、）．](?!\d) *+))"
LABEL: Final = r"(?:[【\[][\w ]{1,16}[】\]]|(?:(?-i:[A-Z])[a-z]{1,11}|\w{2,5}(?<=[^ -~]))(?::[ ]|：))"
SENTENCE_EDGES: Final = frozenset({"stop", "item"})
FULL_EDGES: Final = SENTENCE_EDGES | {"bar"}
"""These always end a clause."""
_BULLET: Final = r"(?:[-*•・][ ]++)?"


class Piece(NamedTuple):
    start: int
    end: int
    edge: str = "stop"
    """What parts it from the piece before: the name of a group in `_Marks.edge`, or in a language's `joint`."""
    is_field: bool = False
    """It begins a field of an introduction."""


class _Marks:
    def __init__(self) -> None:
        cjk, conjunction = f"[{HAN}{KANA}]", markers().conjunction.pattern
        emoji = rf"(?:[{PICTURES}][\ufe0f\u200d]*+|<a?:\w+:\d+>)++"
        not_a_slash = r"(?<=\d)/\d|(?<=\b[yw])/|/(?i:her|him|them|they|his|hers|or|s|j)\b"
        self.edge = re.compile(
            rf"""(?:(?![A-Za-z\d])|(?<=[。！？]))(?:
                (?P<item>(?<!\s)\s*+(?=\0))
                | (?P<stop>(?:(?<=[.!?…])[^\S\n]|(?<=[。！？])(?![。！？])|\n)\s*+{_BULLET})
                | [^\S\n]?(?:
                    (?P<bar>[|｜•；]++|;(?=[ ])|//++|(?<=\s)[·・~～/／](?=\s))
                    | (?P<comma>[，、]|,(?!\d{{3}})(?:[ ](?i:{conjunction})(?=[ ]))?)
                    | (?P<dash>(?<=\s)[-–—]++(?=\s))
                    | (?P<slash>(?!{not_a_slash})[/／]|(?!(?<=[{KATAKANA}]).[{KATAKANA}])[・·])
                )[^\S\n]*+
                | (?<=[\w)])(?:
                    [ ]?(?P<emoji>)(?={emoji}[ ]?[\w*])
                    | (?:\s|(?=【))(?P<label>)(?={LABEL})
                    | (?P<space>(?:(?<={cjk})|(?=[\s~]++{cjk}))[ \u3000~]++(?=\w))
                    | (?P<conjunction>[ ](?=\w+[ ])(?i:{conjunction})[ ])
                )
            )""",
            re.VERBOSE,
        )
        self.word, self.bullet = re.compile(r"\w"), re.compile(rf"\s*{_BULLET}")
        self.number = re.compile(rf"(?=\d)(?<![\w.]){NUMBER}(?=\S)")
        pairs = zip("“「『《(（", "”」』》)）", strict=True)
        brackets = "|".join(f"[{left}][^{left}{right}]*+[{right}]" for left, right in pairs)
        brackets = rf"(?!\([a-z]{{2,4}}/[a-z/]{{2,9}}\))(?:{brackets})"  # "(she/her)" is a fact of its own.
        self.any_opening = re.compile(r'["“「『《(（`~|>/]')
        self.enclosed = re.compile(
            rf'^>>> .*|^> [^\n]*|```.*?```|`[^`]++`|\|\|.+?\|\||~~[^~]++~~|"[^"\n]*+"|\[[^][\n]*+\](?=\()|{brackets}'
            r"|https?://[!-~]*[\w/]",
            re.DOTALL | re.MULTILINE,
        )
        self.quotation = re.compile(r"""\s*+(?:>|~~|```|["“「『][^"“”「」『』]*+["”」』]\W*+$)""")


_marks = cache(_Marks)


def masked(text: str) -> str:
    """The text with each quotation, bracket, spoiler, link and piece of code blanked, so that none is cut open."""
    marks = _marks()
    return marks.enclosed.sub(lambda part: "_" * len(part[0]), text) if marks.any_opening.search(text) else text


def is_quotation(clause: str) -> bool:
    """Whether a clause is all in quotes, in a block quote or a block of code, or struck out."""
    return bool(_marks().quotation.match(clause))


def pieces(blanked: str) -> Iterator[Piece]:
    """Each stretch of words between two marks of a `masked` text."""
    marks, blanked = _marks(), _with_items_marked(blanked)
    bullet = marks.bullet.match(blanked)
    start, kind = bullet.end() if bullet else 0, "stop"
    word = marks.word.search(blanked, start)
    while word:
        edge = marks.edge.search(blanked, word.end())
        while edge and edge[0] == " " and _follows_an_abbreviation(blanked, edge.start()):
            edge = marks.edge.search(blanked, edge.end())
        word = edge and marks.word.search(blanked, edge.end())
        words = blanked[start : edge.start() if edge and word else None].rstrip()
        yield Piece(start + len(words) - len(words.lstrip()), start + len(words), "item" if words[0] == "\0" else kind)
        if edge:
            start, kind = edge.end(), edge.lastgroup or ""


def parted_only_by(edges: Container[str], parts: Iterable[Piece]) -> list[Piece]:
    """The pieces, joined again at every other edge."""
    joined: list[Piece] = []
    for part in parts:
        if part.edge in edges or not joined:
            joined.append(part)
        else:
            joined[-1] = Piece(joined[-1].start, part.end, joined[-1].edge)
    return joined


def _follows_an_abbreviation(blanked: str, at: int) -> bool:
    return blanked[at - 1] == "." and bool(markers().abbreviation.search(blanked, max(at - 5, 0), at - 1))


def _with_items_marked(text: str) -> str:
    """A number opens an item at the start of a line, or where it counts on from another: "I'm 30. I ski" has none."""
    numbers = [(number.span(), int(number[0].rstrip(" .)、）．"))) for number in _marks().number.finditer(text)]
    items = {span for span, _ in numbers if text[span[0] - 1 : span[0]] in ("", "\n")}
    for (first, value), (second, next_value) in pairwise(numbers):
        if (first in items or value == 1) and next_value == value + 1:
            items |= {first, second}
    for start, end in items:
        text = text[:start] + "\0" * (end - start) + text[end:]
    return text
