"""DeBERTa with low-rank adapters and the reader's heads, written to train quickly on a CPU."""

from pathlib import Path
from typing import Final

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

LAYERS: Final = 12
HEADS: Final = 12
FROZEN_LAYERS: Final = 3  # The lowest know the languages, and no gradient has to pass through them.
RANK: Final = 16
SPAN_LAYERS: Final = 9  # The base's top layers keep little but what entailment needs.
SPAN_OUTPUTS: Final = 7
PAIR_OUTPUTS: Final = 5  # The four relations, and whether a part of a replaced fact stays true.

_ADAPTER_SCALE: Final = 2.0
_DAMPING: Final = 3.0
_EPSILON: Final = 1e-7
_SAME_POSITION: Final = 256
_CONTRADICTION, _NEUTRAL, _ENTAILMENT = 2, 1, 0


class Adapted(nn.Module):
    """One of the base's linear layers, to which `up @ down` is added if it learns."""

    def __init__(self, base: dict[str, Tensor], name: str, *, learns: bool) -> None:
        super().__init__()
        self.name, self.learns = name, learns
        self.weight, self.bias = base[f"{name}.weight"].bfloat16(), base[f"{name}.bias"].bfloat16()
        if learns:
            outputs, inputs = self.weight.shape
            self.down = nn.Parameter(torch.empty(RANK, inputs).uniform_(-(inputs**-0.5), inputs**-0.5))
            self.up = nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, given: Tensor) -> Tensor:
        rows = given.bfloat16().flatten(0, -2)
        made = functional.linear(rows, self.weight, self.bias)
        if self.learns:
            made.addmm_(rows @ self.down.bfloat16().T, self.up.bfloat16().T, alpha=_ADAPTER_SCALE)
        return made.unflatten(0, given.shape[:-1])


def _normalised(base: dict[str, Tensor], name: str, states: Tensor) -> Tensor:
    scale, shift = base[f"{name}.LayerNorm.weight"].float(), base[f"{name}.LayerNorm.bias"].float()
    return functional.layer_norm(states.float(), scale.shape, scale, shift, _EPSILON)


def _by_head(states: Tensor) -> Tensor:
    return states.unflatten(-1, (HEADS, -1)).transpose(-2, -3)


class Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], number: int) -> None:
        super().__init__()
        self.base, self.name = base, f"deberta.encoder.layer.{number}"
        self.wanted = slice(1 if number == LAYERS - 1 else None)  # The pair head looks at the first token alone.
        parts = [f"attention.self.{part}_proj" for part in ("query", "key", "value")]
        parts += ["attention.output.dense", "intermediate.dense", "output.dense"]
        self.query, self.key, self.value, self.mix, self.widen, self.narrow = (
            Adapted(base, f"{self.name}.{part}", learns=number >= FROZEN_LAYERS) for part in parts
        )

    def forward(self, states: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
        mixed = self.mix(self._attend(states.bfloat16(), distances, padding)[:, self.wanted])
        states = _normalised(self.base, f"{self.name}.attention.output", states[:, self.wanted] + mixed)
        return _normalised(self.base, f"{self.name}.output", states + self.narrow(functional.gelu(self.widen(states))))

    def _attend(self, states: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
        batch, length, _ = states.shape
        # Heads come first, so that one product covers the whole batch's distances.
        query, key, value = (
            part(states).unflatten(-1, (HEADS, -1)).permute(2, 0, 1, 3).contiguous()
            for part in (self.query, self.key, self.value)
        )
        places = torch.arange(length)
        apart = (places[:, None] - places + length - 1).expand(HEADS, batch, -1, -1)
        to_place, from_place = (
            (tokens.flatten(1, 2) @ _by_head(part(distances)).mT).unflatten(1, (batch, length))
            for tokens, part in ((query, self.key), (key, self.query))
        )
        scores = (query @ key.mT).float() + to_place.gather(-1, apart) + from_place.gather(-1, apart.mT).mT
        shares = (scores * (3 * query.shape[-1]) ** -0.5 + padding).softmax(-1)
        return (shares.bfloat16() @ value).permute(1, 2, 0, 3).flatten(2)


class Probe(nn.Linear):
    """A head on the middle layer. Its inputs differ little beside what they all share, so they are centred."""

    centre, spread = torch.tensor(0.0), torch.tensor(1.0)

    def forward(self, given: Tensor) -> Tensor:
        return super().forward((given - self.centre) / self.spread)

    def centre_on(self, given: Tensor) -> None:
        self.centre, self.spread = given.mean(0), given.std(0) * _DAMPING

    def plain(self, name: str) -> dict[str, Tensor]:
        weight = self.weight / self.spread
        return {f"{name}.weight": weight, f"{name}.bias": self.bias - weight @ self.centre}


class Network(nn.Module):
    def __init__(self, weights: Path) -> None:
        super().__init__()
        self.base = load_file(weights)
        self.layers = nn.ModuleList(Layer(self.base, number) for number in range(LAYERS))
        self.pooler = Adapted(self.base, "pooler.dense", learns=True)
        # The answers start as the base's nearest ones: replaces, compatible, repeats, unrelated.
        nearest = [_CONTRADICTION, _NEUTRAL, _ENTAILMENT, _NEUTRAL, _NEUTRAL]
        width = self.pooler.weight.shape[0]
        self.pair, self.span, self.cut = nn.Linear(width, PAIR_OUTPUTS), Probe(width, SPAN_OUTPUTS), Probe(width, 1)
        self.pair.load_state_dict({part: self.base[f"classifier.{part}"][nearest] for part in ("weight", "bias")})

    def pair_logits(self, inputs: list[list[int]]) -> Tensor:
        states, _ = self._states(inputs, LAYERS)
        return self.pair(functional.gelu(self.pooler(states[:, 0]).float()))

    def token_states(self, inputs: list[list[int]]) -> Tensor:
        return self._states(inputs, SPAN_LAYERS)[0]

    def span_means(self, inputs: list[list[int]]) -> Tensor:
        states, real = self._states(inputs, SPAN_LAYERS)
        return (states * real[..., None]).sum(1) / real.sum(1, keepdim=True)

    def _states(self, inputs: list[list[int]], layers: int) -> tuple[Tensor, Tensor]:
        """Each token's vector after that many layers, and which tokens are not padding."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(tokens) for tokens in inputs], batch_first=True)
        real, length = ids != 0, ids.shape[1]
        padding = torch.where(real, 0.0, -1e9)[:, None, :]
        states = _normalised(
            self.base, "deberta.embeddings", self.base["deberta.embeddings.word_embeddings.weight"][ids]
        )
        near = self.base["deberta.encoder.rel_embeddings.weight"][_SAME_POSITION - length + 1 : _SAME_POSITION + length]
        distances = _normalised(self.base, "deberta.encoder", near)
        for layer in self.layers[:layers]:
            states = layer(states, distances, padding)
        return states, real

    @torch.no_grad()
    def move_towards(self, learnt: dict[str, Tensor], share: float) -> None:
        """Go this share of the way to what `adapters` once gave. The probes are left to be fitted afresh."""
        for part in self._learning():
            part.down.lerp_(learnt[f"{part.name}.down"].float(), share)
            part.up.lerp_(learnt[f"{part.name}.up"].float() / _ADAPTER_SCALE, share)
        for name, value in self.pair.named_parameters():
            value.lerp_(learnt[f"pair.{name}"], share)

    @torch.no_grad()
    def adapters(self) -> dict[str, Tensor]:
        """All that was learnt, under the names that `privmem.reader.weights` looks for."""
        learnt = {}
        for part in self._learning():
            learnt |= {f"{part.name}.down": part.down, f"{part.name}.up": part.up * _ADAPTER_SCALE}
        heads = {"pair.weight": self.pair.weight, "pair.bias": self.pair.bias}
        heads |= self.span.plain("span") | self.cut.plain("cut")
        return {name: value.half() for name, value in learnt.items()} | heads

    def _learning(self) -> list[Adapted]:
        return [part for part in self.modules() if isinstance(part, Adapted) and part.learns]
