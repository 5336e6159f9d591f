"""From a model's plan to verdicts on the spans. Its judgement is believed, and none of its words are stored."""

import re
from collections.abc import Sequence
from typing import Final

from rapidfuzz.distance import Prefix

from privmem.merge.decide import COMPATIBLE, REPEATS, REPLACES, UNSURE, Relation, Verdict
from privmem.merge.judges import rules
from privmem.merge.judges.llm.request import NewFact, Plan, Rejected, Request
from privmem.merge.judges.rules.claims import SAID
from privmem.merge.merging import MOST_RETIRED
from privmem.merge.spans import Span
from privmem.records.facts import Fact, Kind
from privmem.text.markers import markers
from privmem.text.vocabulary import words_said
from privmem.text.words import units

MOST_FACTS: Final = 200
_ITEM_AND_JOINT: Final = 2
_STOPS: Final = " .!。！"


def apply(plan: Plan, request: Request, spans: Sequence[Span]) -> None:
    """Give each span that the plan speaks of its verdicts, or raise `Rejected` and leave them all as they were."""
    if len(plan.facts) > MOST_FACTS or not (plan.facts or request.task == "pick"):
        raise Rejected("its plan is too long" if plan.facts else "its plan is empty")
    words = [words_said(span.text) for span in spans]
    verdicts: dict[int, dict[str, Verdict]] = {}
    kinds: dict[int, Kind] = {}
    for fact in plan.facts:
        copied = words_said(request.unmasked(fact.text))
        meant = [at for at, own in enumerate(words) if 2 * len(own & copied) >= min(len(own), len(copied)) > 0]
        if not meant and request.task == "pick":
            continue
        for at in (meant := meant or list(range(len(spans)))):
            verdicts.setdefault(at, dict.fromkeys((held.id for held in request.shown.values()), COMPATIBLE))
            kinds.setdefault(at, fact.kind if len(meant) == 1 else spans[at].kind)
        for held, verdict in _opinions(fact, request):
            at = _likeliest(meant, spans, words, held)
            # Calling it known would drop the words that the held fact lacks.
            if verdict != REPEATS or words[at] <= words_said(held.text):
                verdicts[at][held.id] = verdict
    if any(sum(v.relation is Relation.REPLACES for v in each.values()) > MOST_RETIRED for each in verdicts.values()):
        raise Rejected("its plan retires too many facts")
    for at, by_llm in verdicts.items():
        spans[at].by_llm, spans[at].kind = by_llm, rules.kind_of(spans[at].reading, kinds[at])
        spans[at].judged_by = "model"
    for at, span in enumerate(spans) if request.task == "pick" else ():
        span.lifetime, span.judged_by = "lasting" if at in verdicts else "none", "model"


def _opinions(fact: NewFact, request: Request) -> list[tuple[Fact, Verdict]]:
    opinions = dict.fromkeys(fact.repeats, REPEATS)
    for old in fact.replaces:
        kept = request.unmasked(old.still_true or "").strip(_STOPS)
        opinions[old.number] = UNSURE if old.number in fact.repeats else _replacing(request.fact(old.number), kept)
    opinions |= dict.fromkeys(fact.unsure, UNSURE)
    return [(request.fact(number), verdict) for number, verdict in opinions.items()]


def _likeliest(meant: list[int], spans: Sequence[Span], words: list[set[str]], held: Fact) -> int:
    """Which span bears on a held fact, where the model copied several as one."""
    if len(meant) == 1:
        return meant[0]
    old, its_words = rules.read(held.text, held.kind), words_said(held.text)

    def bearing(at: int) -> tuple[int, bool, int]:
        reading = spans[at].reading
        relation = rules.judge(old, reading).relation
        return relation.value, reading.lasts is None, len(words[at] & its_words)

    return max(meant, key=bearing)


def _replacing(held: Fact, kept: str) -> Verdict:
    """What is still true must be the fact's own text less one clause or list item."""
    if not kept:
        return REPLACES
    text = " ".join(held.text.split()).rstrip(_STOPS)
    start = Prefix.similarity(text.lower(), kept.lower())
    gap = len(text) - len(kept)
    # Text that is alike on both sides of the gap leaves its position open.
    for at in range(start, -1, -1) if gap > 0 else ():
        before, gone, after = text[:at], text[at : at + gap], text[at + gap :]
        if after.lower() == kept[at:].lower() and _is_a_part(before, gone, after):
            return Verdict(Relation.REPLACES, before + after) if _means_the_same(held, before, gone, after) else UNSURE
    return UNSURE


def _means_the_same(held: Fact, before: str, gone: str, after: str) -> bool:
    """Whether the rest keeps its subject and its "not". Where the rules cannot tell, only one word of a list may go."""
    old = rules.read(held.text, held.kind)
    is_one_item = len(units(re.findall(r"\w+|,", gone))) <= _ITEM_AND_JOINT
    if before and is_one_item and all(claim.attribute == SAID for claim in old.claims):
        return True
    return rules.compare(old, rules.read(before + after)) == REPEATS


def _is_a_part(before: str, gone: str, after: str) -> bool:
    """Whether what goes is whole words, and takes along the joint that tied it in."""
    joint, flags = rf"(?:[.!;。！；]|(?!\s){markers().list_gap})", re.IGNORECASE | re.VERBOSE
    is_tied = re.match(rf"\s*{joint}", gone, flags) or re.search(rf"{joint}\s*$", gone, flags)
    edges = (before[-1:] + gone[:1], gone[-1:] + after[:1])
    return bool(is_tied) and not any(len(edge) == 2 and re.fullmatch(r"[A-Za-zÀ-ӿ\d]+", edge) for edge in edges)
