"""Setting the thresholds on the validation topics, and scoring there, with the prepared networks that users run."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final, TypeVar

import numpy as np

from privmem.reader.classifier import Classifier
from privmem.reader.reader import KINDS, LIFETIMES, PairScores, SpanScores, Thresholds
from training import data
from training.data import Pair, Relation, Span

# Each threshold is the lowest at which this share of the examples that should not pass it do.
_COMPATIBLE_REPLACED: Final = 0.005  # Wording by others is mistaken two or three times as often.
_COMPATIBLE_ASKED_ABOUT: Final = 0.135
_CORRECTIONS_CALLED_UNRELATED: Final = 0.0125
_WRONG_LIFETIME: Final = (0.025, 0.01, 0.02)
_WRONG_KIND: Final = (0.003, 0.02, 0.05)
_HARMLESS_CALLED_SENSITIVE: Final = 0.06

_UNRELATED_PAIRS: Final = 1200

_Example = TypeVar("_Example", Pair, Span)
_Scores = TypeVar("_Scores")


class Validation:
    def __init__(self, classifier: Classifier) -> None:
        rows = data.rows(validation=True)
        chance = random.Random(0)  # noqa: S311
        pairs = data.written_pairs(rows) + data.random_pairs(rows, Relation.UNRELATED, _UNRELATED_PAIRS, chance)
        self.pairs = [(pair, classifier.pair(pair.statement, pair.held)) for pair in pairs]
        self.spans = [(span, classifier.span(span.text)) for span in data.spans(validation=True)]

    def thresholds(self) -> Thresholds:
        compatible = [scores.replaces for pair, scores in self.pairs if pair.relation is Relation.COMPATIBLE]
        corrections = [scores.unrelated for pair, scores in self.pairs if pair.relation is Relation.REPLACES]
        facts = [(span, scores) for span, scores in self.spans if LIFETIMES[span.lifetime] != "none"]
        return Thresholds(
            replaces=_passed_by(_COMPATIBLE_REPLACED, compatible),
            unsure=_passed_by(_COMPATIBLE_REPLACED + _COMPATIBLE_ASKED_ABOUT, compatible),
            unrelated=_passed_by(_CORRECTIONS_CALLED_UNRELATED, corrections),
            lifetimes=[
                _passed_by(share, [scores.lifetimes[n] for span, scores in self.spans if span.lifetime != n], least=0.5)
                for n, share in enumerate(_WRONG_LIFETIME)
            ],
            kinds=[
                _passed_by(share, [scores.kinds[n] for span, scores in facts if span.kind != n], least=0.6)
                for n, share in enumerate(_WRONG_KIND)
            ],
            sensitive=_passed_by(
                _HARMLESS_CALLED_SENSITIVE, [scores.sensitive for span, scores in facts if not span.sensitive]
            ),
        )

    def tables(self, thresholds: Thresholds) -> str:
        def verdict(relation: Relation, *answers: str) -> Callable[[Pair, PairScores], bool | None]:
            return lambda pair, scores: thresholds.verdict(scores) in answers if pair.relation is relation else None

        def lifetime(given: str, answer: str) -> Callable[[Span, SpanScores], bool | None]:
            return lambda span, scores: (
                thresholds.reading(scores).lifetime == answer if LIFETIMES[span.lifetime] in given.split() else None
            )

        def sensitive(*, given: bool) -> Callable[[Span, SpanScores], bool | None]:
            return lambda span, scores: thresholds.reading(scores).sensitive if span.sensitive == given else None

        def kind(span: Span, scores: SpanScores) -> bool | None:
            return thresholds.reading(scores).kind == KINDS[span.kind] if LIFETIMES[span.lifetime] != "none" else None

        pairs = {
            "Corrections replaced": verdict(Relation.REPLACES, "replaces"),
            "Replaced or asked about": verdict(Relation.REPLACES, "replaces", "unsure"),
            "Called unrelated": verdict(Relation.REPLACES, "unrelated"),
            "Compatible, replaced": verdict(Relation.COMPATIBLE, "replaces"),
            "Compatible, asked about": verdict(Relation.COMPATIBLE, "unsure"),
            "Unrelated, called so": verdict(Relation.UNRELATED, "unrelated"),
        }
        spans = {
            "Lasting, called so": lifetime("lasting", "lasting"),
            "Others called lasting": lifetime("passing none", "lasting"),
            "Passing, called so": lifetime("passing", "passing"),
            "Kind right": kind,
            "Sensitive, called so": sensitive(given=True),
            "Harmless, called sensitive": sensitive(given=False),
        }
        return "\n".join([*_table(self.pairs, pairs), "", *_table(self.spans, spans)])


def _passed_by(share: float, scores: Sequence[float], least: float = 0.0) -> float:
    return round(max(float(np.quantile(scores, 1 - share)), least), 5)


def _table(
    scored: Sequence[tuple[_Example, _Scores]], columns: dict[str, Callable[[_Example, _Scores], bool | None]]
) -> Iterator[str]:
    """A column's test gives `None` for an example that it is not about."""
    yield f"| Language | {' | '.join(columns)} |"
    yield "|---" * (len(columns) + 1) + "|"
    for language in [*sorted({example.language for example, _ in scored}), "all"]:
        chosen = [each for each in scored if language in (each[0].language, "all")]
        yield f"| {language} | {' | '.join(_share(test(*each) for each in chosen) for test in columns.values())} |"


def _share(outcomes: Iterable[bool | None]) -> str:
    counted = [outcome for outcome in outcomes if outcome is not None]
    return f"{sum(counted) / len(counted):.1%} of {len(counted)}" if counted else "-"
