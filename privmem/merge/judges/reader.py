"""The judge that is a small model on this machine. `privmem.reader` runs it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from privmem.merge.decide import COMPATIBLE, REPLACES, UNRELATED, UNSURE, Verdict
from privmem.merge.judges import rules
from privmem.merge.spans import Span
from privmem.records.facts import Fact

if TYPE_CHECKING:
    from privmem.reader import Reader

_VERDICTS: Final = {"replaces": REPLACES, "unsure": UNSURE, "compatible": COMPATIBLE, "unrelated": UNRELATED}


async def read(reader: "Reader", spans: Sequence[Span], *, screens: bool) -> None:
    """Give each span its kind where the rules could not tell, and with `screens` its sensitivity."""
    for span, reading in zip(spans, await reader.read([span.text for span in spans]), strict=True):
        span.kind = rules.kind_of(span.reading, reading.kind)
        span.sensitive |= screens and reading.sensitive
        span.lifetime, span.judged_by = reading.lifetime, "reader"


async def judge(reader: "Reader", span: Span, facts: Sequence[Fact]) -> None:
    """Give the span the reader's verdicts on these facts."""
    answers = await reader.compare(span.text, [fact.text for fact in facts])
    span.by_reader = {fact.id: _verdict(answer, fact) for fact, answer in zip(facts, answers, strict=True)}


def _verdict(answer: str, fact: Fact) -> Verdict:
    """It cannot say which part of a fact is outdated, so one that says several things is only asked about."""
    if answer == "replaces" and not rules.is_single(rules.read(fact.text, fact.kind)):
        return UNSURE
    return _VERDICTS[answer]
