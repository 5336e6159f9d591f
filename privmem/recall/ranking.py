"""One order from the word scores and the similarities."""

from collections.abc import Sequence

_LEAST_SIMILARITY = 0.1
_TOPIC_SIMILARITY = 0.3


def best_first(word_scores: Sequence[float], similarities: Sequence[float] | None = None) -> list[int]:
    """The indexes of the facts that match at all, best first. Facts come oldest first, and the newer wins a tie."""
    if similarities is None:
        scores = word_scores
    else:
        scores = [w + s if w or s >= _LEAST_SIMILARITY else 0.0 for w, s in zip(word_scores, similarities, strict=True)]
    matches = [at for at, score in enumerate(scores) if score]
    matches.sort(key=scores.__getitem__)
    return matches[::-1]


def on_topic(word_scores: Sequence[float], similarities: Sequence[float] | None = None) -> list[int]:
    """The clear matches only, best first: what forgetting by topic may offer."""
    floor = max(word_scores, default=0.0) / 2
    return [
        at
        for at in best_first(word_scores, similarities)
        if word_scores[at] > floor or (similarities is not None and similarities[at] >= _TOPIC_SIMILARITY)
    ]
