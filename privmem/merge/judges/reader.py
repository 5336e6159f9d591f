"""The judge that is a small model on this machine. `privmem.reader` runs it."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Final

from privmem.merge.decide import COMPATIBLE, REPLACES, UNRELATED, UNSURE, Verdict
from privmem.merge.judges import rules
from privmem.merge.judges.rules.sentences import masked
from privmem.merge.spans import Parts, Span
from privmem.records.facts import Fact
from privmem.screen.plain import plain
from privmem.text.markers import compiled, markers
from privmem.text.scripts import HAN, KANA, PICTURES

if TYPE_CHECKING:
    from privmem.reader import Reader

_REMARK_CHARS: Final = 60
_VERDICTS: Final = {"replaces": REPLACES, "unsure": UNSURE, "compatible": COMPATIBLE, "unrelated": UNRELATED}


async def divide(reader: "Reader", texts: Sequence[str]) -> Parts:
    """For each text that says several things, where each begins and ends. Only a mark or a conjunction parts two."""
    joints = {text: found for text in texts if (found := list(_joint().finditer(masked(text))))}
    parts = {}
    for (text, found), starts in zip(joints.items(), await reader.starts(list(joints)), strict=True):
        if edges := [edge for joint in found if joint.end() in starts for edge in joint.span()]:
            found_parts = list(zip([0, *edges[1::2]], [*edges[::2], len(text)], strict=True))
            parts[text] = rules.without_cuts_after_others(text, found_parts)
    return parts


@cache
def _joint() -> re.Pattern[str]:
    conjunction = rf"{markers().conjunction.pattern}[ ]"
    return compiled(
        rf"""(?<=\S)(?:
            [ ]?(?:[,，、;；|｜／•·~]++|(?<=[ ])[-–—/]++(?=[ ])|(?<=[^ -~])/)\s*+(?:{conjunction})?
            | [ ]{conjunction} | (?-i:(?<=[.!?{PICTURES}\ufe0f{HAN}{KANA}]))\s++ | (?<=[。！？])\s*+
        )(?=[^\W_])"""
    )


async def read(reader: "Reader", spans: Sequence[Span], *, screens: bool) -> None:
    """Give each span its kind where the rules could not tell, and with `screens` its sensitivity."""
    for span, reading in zip(spans, await reader.read([span.text for span in spans]), strict=True):
        span.kind = rules.kind_of(span.reading, reading.kind)
        if screens and reading.sensitive is not None:
            span.sensitive = reading.sensitive or (span.sensitive and not _may_clear(span, spans))
        span.lifetime, span.judged_by = reading.lifetime, "reader"


def _may_clear(span: Span, among: Sequence[Span]) -> bool:
    """The word lists take "I'm allergic to Mondays" for health. The reader knows better, but only of one plain remark.

    In a long text it overlooks a brief mention, and it does not see through a disguise as the lists do.
    """
    return len(among) == 1 and len(span.text) <= _REMARK_CHARS and span.text.isascii() and plain(span.text) == span.text


async def judge(reader: "Reader", span: Span, facts: Sequence[Fact]) -> None:
    """Give the span the reader's verdicts on these facts."""
    answers = await reader.compare(span.text, [fact.text for fact in facts])
    span.by_reader = {fact.id: _verdict(answer, span, fact) for fact, answer in zip(facts, answers, strict=True)}


def _verdict(answer: str, span: Span, fact: Fact) -> Verdict:
    """It cannot say which part of a fact stays true, nor whom a sentence with no subject is about. Then it asks."""
    if answer in ("replaces", "outdates") and rules.may_be_of_another(span.reading):
        return UNSURE
    if answer == "outdates":
        return REPLACES if rules.is_single(rules.read(fact.text, fact.kind)) else UNSURE
    return _VERDICTS[answer]
