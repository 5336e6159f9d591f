"""Finding where the sentences and clauses of a text begin and end."""

import re
from collections.abc import Iterator
from functools import cache

from privmem.merge.judges.rules.language import language, languages_of

BULLET = r"(?:[-*•・] ++)"


class _Marks:
    def __init__(self) -> None:
        abbreviations = ("[a-z]", "(?:mr|ms|dr|st|mt|jr|sr|vs|no)", "(?:mrs|etc)")
        full_stop = r"(?=\.)" + "".join(rf"(?<!\b{word})" for word in abbreviations) + r"\."
        self.plain = re.compile(r"(?:[A-Za-z0-9 ]++|'(?![sS]))++(?<! )[.!]?")
        self.any_end = re.compile(r"[.!?;].|[\n。！？；]")
        self.sentence_end = re.compile(
            rf"((?<![.!?])(?:{full_stop}|[!?])[.!?]*+(?=\s)|[。！？]++|；|;(?= )|(?=\n))\s*+{BULLET}?", re.IGNORECASE
        )
        self.any_opening = re.compile('["“「『《(（`~]')
        pairs = zip("“「『《(（", "”」』》)）", strict=True)
        brackets = "|".join(f"[{left}][^{left}{right}]*+[{right}]" for left, right in pairs)
        self.enclosed = re.compile(rf'"[^"\n]*+"|{brackets}|`[^`]++`|~~[^~]++~~')
        self.quotation = re.compile(r"""\s*+(?:>|~~|["“「『][^"“”「」『』]*+["”」』]\W*+$)""")


_marks = cache(_Marks)


def clause_spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """Where each clause starts and ends, and whether it opens a sentence. Nothing in quotes or brackets is divided."""
    marks = _marks()
    masked = marks.enclosed.sub(lambda part: "_" * len(part[0]), text) if marks.any_opening.search(text) else text
    start = 0
    for end in marks.sentence_end.finditer(masked) if marks.any_end.search(masked) else ():
        yield from _clauses_of(masked[start : end.end(1)].rstrip(), start)
        start = end.end()
    yield from _clauses_of(masked[start:].rstrip(), start)


def is_one_plain_clause(text: str) -> bool:
    """Whether a text is one clause of English letters and digits, with no mark that could change how it is read."""
    return bool(_marks().plain.fullmatch(text)) and not language("en").joint.search(text)


def is_quotation(clause: str) -> bool:
    """Whether a clause is all in quotes, in a block quote, or struck out."""
    return bool(_marks().quotation.match(clause))


def _clauses_of(sentence: str, offset: int) -> Iterator[tuple[int, int, bool]]:
    if not sentence:
        return
    start = 0
    for joint in language(languages_of(sentence)[0]).joint.finditer(sentence):
        if sentence[start : joint.start()].strip() and joint.end() < len(sentence):
            yield offset + start, offset + start + len(sentence[start : joint.start()].rstrip()), start == 0
            start = joint.end()
    yield offset + start, offset + len(sentence), start == 0
