"""The training loop."""

import logging
import random
from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from privmem.reader.pieces import Pieces
from training import data
from training.network import Network, Probe

EPOCHS: Final = 2
LEARNING_RATE: Final = 8e-4
_SHARE_OF_ENGLISH: Final = 0.2  # How much of it an epoch of the multilingual classifier reads.
_BATCH: Final = 32
_BATCHES_SORTED_TOGETHER: Final = 40
_WARM_UP: Final = 0.04
_SMOOTHING: Final = 0.02
_PROBE_BATCHES: Final = {"spans": 400, "cuts": 50}
_PROBE_DECAY: Final = {"spans": 0.002, "cuts": 0.0001}
_UNKNOWN: Final = -1

log = logging.getLogger(__name__)

Task = Literal["pairs", "spans", "cuts"]
_Labelled = tuple[list[int], list[int]]
_Example = TypeVar("_Example", data.Row, data.Span, data.Cuts)


class Batch(NamedTuple):
    task: Task
    inputs: list[list[int]]
    labels: Tensor


def batches(pieces: Pieces, epochs: int, chance: random.Random, *, only_english: bool) -> list[Batch]:
    def chosen(examples: Sequence[_Example]) -> list[_Example]:
        if only_english:
            return [each for each in examples if each.language == "en"]
        return [each for each in examples if each.language != "en" or chance.random() < _SHARE_OF_ENGLISH]

    everything, made = (data.rows(validation=False), data.spans(validation=False), data.cuts(validation=False)), []
    for _ in range(epochs):
        rows, singles, cuts = map(chosen, everything)
        tasks: dict[Task, list[_Labelled]] = {
            "pairs": [
                (
                    pieces.encode(p.statement, p.held)[0],
                    [p.relation, _UNKNOWN if p.part_stays is None else p.part_stays],
                )
                for p in data.pairs_of_an_epoch(rows, singles, chance)
            ],
            "spans": [
                (pieces.encode(s.text)[0], [s.lifetime, s.kind, s.sensitive])
                for s in data.spans_of_an_epoch(singles, chance)
            ],
            "cuts": [_labelled_words(pieces, each) for each in data.cuts_of_an_epoch(cuts, singles, chance)],
        }
        epoch = [batch for task, examples in tasks.items() for batch in _by_length(task, examples, chance)]
        made += chance.sample(epoch, len(epoch))
    return made


def _labelled_words(pieces: Pieces, cuts: data.Cuts) -> _Labelled:
    ids = pieces.encode(cuts.text)[0]
    labels = {token: int(start in cuts.starts) for start, token in pieces.words(cuts.text).items()}
    return ids, [labels.get(token, _UNKNOWN) for token in range(len(ids))]


def _by_length(task: Task, examples: list[_Labelled], chance: random.Random) -> list[Batch]:
    """Batches of nearly equal lengths, so that little time goes on padding."""
    chance.shuffle(examples)
    made, together = [], _BATCH * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(examples), together):
        run = sorted(examples[start : start + together], key=lambda example: len(example[0]))
        for first in range(0, len(run), _BATCH):
            inputs, labels = zip(*run[first : first + _BATCH], strict=True)
            padded = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, labels)), True, _UNKNOWN)
            made.append(Batch(task, list(inputs), padded))
    return made


def fit(network: Network, steps: Sequence[Batch], earlier: dict[str, Tensor] | None) -> None:
    """The probes' own few steps lag behind the layers, so each is also fitted exactly, first and last.

    Going on from `earlier` adapters makes the network too sure of itself. The mean of the two reads better than either.
    """
    if earlier:
        network.move_towards(earlier, 1)
    _fit_probes(network, steps, share=0.3)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
    )
    losses = {"pairs": 1.0, "spans": 1.0, "cuts": 1.0}
    for number, batch in enumerate(steps, 1):
        if batch.task == "pairs":
            loss = _pair_loss(network.pair_logits(batch.inputs), batch.labels)
        else:
            given, labels = _probed(network, batch)
            loss = _probe_loss(network, batch.task, given, labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses[batch.task] += 0.03 * (loss.item() - losses[batch.task])
        if number % 100 == 0:
            log.info("Step %d of %d. Loss on pairs %.3f, spans %.3f, cuts %.3f.", number, len(steps), *losses.values())
    if earlier:
        network.move_towards(earlier, 0.5)
    _fit_probes(network, steps, share=1)


def _fit_probes(network: Network, steps: Sequence[Batch], share: float) -> None:
    for task, probe in ("spans", network.span), ("cuts", network.cut):
        _fit_probe(network, probe, [b for b in steps if b.task == task][: round(_PROBE_BATCHES[task] * share)])


def _fit_probe(network: Network, probe: Probe, steps: Sequence[Batch]) -> None:
    with torch.no_grad():
        given, labels = map(torch.cat, zip(*(_probed(network, batch) for batch in steps), strict=True))
    task = steps[0].task
    probe.centre_on(given)
    optimiser = torch.optim.LBFGS(probe.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        total = _probe_loss(network, task, given, labels) + _PROBE_DECAY[task] * probe.weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    optimiser.zero_grad()


def _probed(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """What a probe is given, and the labels: a row for each span, or for each word."""
    if batch.task == "spans":
        return network.span_means(batch.inputs), batch.labels
    is_word = batch.labels != _UNKNOWN
    return network.token_states(batch.inputs)[is_word], batch.labels[is_word]


def _probe_loss(network: Network, task: Task, given: Tensor, labels: Tensor) -> Tensor:
    if task == "cuts":
        return _yes_or_no_loss(network.cut(given)[:, 0], labels)
    lifetime, kind, sensitive = network.span(given).split([3, 3, 1], dim=1)
    sensitivity = _yes_or_no_loss(sensitive[:, 0], labels[:, 2])
    return _choice_loss(lifetime, labels[:, 0]) + _choice_loss(kind, labels[:, 1]) / 2 + sensitivity


def _pair_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return _choice_loss(logits[:, :-1], labels[:, 0]) + _yes_or_no_loss(logits[:, -1], labels[:, 1])


def _choice_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels, label_smoothing=_SMOOTHING)


def _yes_or_no_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, labels.float(), weight=(labels != _UNKNOWN).float())
