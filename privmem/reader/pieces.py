"""Cutting text into the bases' tokens, with SentencePiece.

`tokenizers` gives the same tokens, but takes 200 to 300 MB for each of these vocabularies.
"""

import base64
import json
import re
from itertools import takewhile
from pathlib import Path
from typing import Final

from sentencepiece import SentencePieceProcessor

MAX_CHARS: Final = 1000
MAX_TOKENS: Final = 96
_START, _END = 1, 2
_UNKNOWN_COST: Final = 30.0  # The rarest pieces cost about 20.
_WORD: Final = re.compile(r"(?<=[^\w'’])\w")


def convert(tokenizer_json: Path) -> tuple[bytes, int]:
    """A SentencePiece model with the pieces and ids of a unigram `tokenizer.json`, and how many pieces it has."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    source = json.loads(tokenizer_json.read_bytes())
    model, kinds = ModelProto(), ModelProto.SentencePiece
    for number, (piece, score) in enumerate(source["model"]["vocab"]):
        # Markers such as [SEP] have no score. As control pieces they cannot be typed.
        kind = kinds.UNKNOWN if number == source["model"]["unk_id"] else kinds.NORMAL if score else kinds.CONTROL
        model.pieces.add(piece=piece, score=score, type=kind)
    steps = source["normalizer"].get("normalizers", [source["normalizer"]])
    (table,) = (step["precompiled_charsmap"] for step in steps if step["type"] == "Precompiled")
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(table)
    return model.SerializeToString(), len(model.pieces)


class Pieces:
    """A classifier's tokens."""

    def __init__(self, model: bytes) -> None:
        self._processor = SentencePieceProcessor(model_proto=model)

    def encode(self, *texts: str) -> tuple[list[int], bool]:
        """The input for a span, or for a statement and a held fact, and whether it holds them whole."""
        parts = list(map(self._ids, texts))
        excess = 1 + sum(len(part) + 1 for part in parts) - MAX_TOKENS
        for _ in range(excess):
            max(parts, key=len).pop()
        ids = [_START, *(token for part in parts for token in (*part, _END))]
        return ids, excess <= 0 and all(len(text) <= MAX_CHARS for text in texts)

    def words(self, text: str) -> dict[int, int]:
        """For each word but the first that the input holds, where it begins in the text and in the input."""
        last = len(self.encode(text)[0]) - 1
        tokens = ((word.start(), 1 + len(self._ids(text[: word.start()]))) for word in _WORD.finditer(text))
        return dict(takewhile(lambda word: word[1] < last, tokens))

    def cost(self, text: str) -> float:
        """How unlikely the text is. A vocabulary is also a model of its language, so it finds that one cheapest."""
        known = self._processor
        return sum(_UNKNOWN_COST if known.is_unknown(token) else -known.get_score(token) for token in self._ids(text))

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._processor.encode(text[:MAX_CHARS].encode(errors="replace"))
        return ids
