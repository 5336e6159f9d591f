"""The training loop."""

import logging
import random
from collections.abc import Sequence
from typing import Final, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from privmem.reader.pieces import Pieces
from training import data
from training.network import Network

EPOCHS: Final = 2
LEARNING_RATE: Final = 8e-4
_BATCH: Final = 32
_BATCHES_SORTED_TOGETHER: Final = 40
_WARM_UP: Final = 0.04
_SMOOTHING: Final = 0.02
_SPAN_HEAD_BATCHES: Final = 230
_SPAN_HEAD_DECAY: Final = 0.002

log = logging.getLogger(__name__)


class Batch(NamedTuple):
    inputs: list[list[int]]
    labels: Tensor
    of_pairs: bool


def batches(pieces: Pieces, epochs: int, chance: random.Random) -> list[Batch]:
    rows, singles, made = data.rows(validation=False), data.spans(validation=False), []
    for _ in range(epochs):
        pairs, spans = data.epoch(rows, singles, chance)
        two = [(pieces.encode(p.statement, p.held)[0], [p.relation]) for p in pairs]
        one = [(pieces.encode(s.text)[0], [s.lifetime, s.kind, s.sensitive]) for s in spans]
        both = _by_length(two, chance, of_pairs=True) + _by_length(one, chance, of_pairs=False)
        made += chance.sample(both, len(both))
    return made


def _by_length(examples: list[tuple[list[int], list[int]]], chance: random.Random, *, of_pairs: bool) -> list[Batch]:
    """Batches of nearly equal lengths, so that little time goes on padding."""
    chance.shuffle(examples)
    made, together = [], _BATCH * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(examples), together):
        run = sorted(examples[start : start + together], key=lambda example: len(example[0]))
        for first in range(0, len(run), _BATCH):
            inputs, labels = zip(*run[first : first + _BATCH], strict=True)
            made.append(Batch(list(inputs), torch.tensor(labels), of_pairs))
    return made


def fit(network: Network, steps: Sequence[Batch]) -> None:
    of_spans = [batch for batch in steps if not batch.of_pairs][:_SPAN_HEAD_BATCHES]
    fit_span_head(network, of_spans)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
    )
    losses = {True: 1.0, False: 1.0}
    for number, batch in enumerate(steps, 1):
        loss = _loss(network, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses[batch.of_pairs] += 0.03 * (loss.item() - losses[batch.of_pairs])
        if number % 100 == 0:
            log.info("Step %d of %d. Loss on pairs %.3f, on spans %.3f.", number, len(steps), *losses.values())
    fit_span_head(network, of_spans)


def fit_span_head(network: Network, steps: Sequence[Batch]) -> None:
    """The best head for the layers as they are. Pairs keep moving them, and the head's own few steps lag behind."""
    with torch.no_grad():
        means = torch.cat([network.span_means(batch.inputs) for batch in steps])
    labels = torch.cat([batch.labels for batch in steps])
    network.centre_spans(means)
    optimiser = torch.optim.LBFGS(network.span.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = _span_loss(network.span_logits(means), labels) + _SPAN_HEAD_DECAY * network.span.weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    optimiser.zero_grad()


def _loss(network: Network, batch: Batch) -> Tensor:
    if batch.of_pairs:
        return _choice_loss(network.pair_logits(batch.inputs), batch.labels[:, 0])
    return _span_loss(network.span_logits(network.span_means(batch.inputs)), batch.labels)


def _span_loss(logits: Tensor, labels: Tensor) -> Tensor:
    lifetime, kind, sensitive = logits.split([3, 3, 1], dim=1)
    sensitivity = functional.binary_cross_entropy_with_logits(sensitive[:, 0], labels[:, 2].float())
    return _choice_loss(lifetime, labels[:, 0]) + _choice_loss(kind, labels[:, 1]) / 2 + sensitivity


def _choice_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels, label_smoothing=_SMOOTHING)
