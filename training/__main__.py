"""Rebuild everything in privmem/reader/trained, and print its scores on the validation topics."""

import argparse
import json
import logging
import random
import tempfile
from pathlib import Path

import torch
from safetensors.torch import save

from privmem.reader import bases, pieces, weights
from privmem.reader.cache import THRESHOLDS, TRAINED
from privmem.reader.classifier import Classifier
from training import fit, graphs
from training.network import Network
from training.scoring import Validation


def train(base: Path, epochs: int) -> bytes:
    torch.manual_seed(0)
    tokens = pieces.Pieces(pieces.convert(base / bases.TOKENIZER)[0])
    network = Network(base / bases.WEIGHTS)
    fit.fit(network, fit.batches(tokens, epochs, random.Random(0)))  # noqa: S311
    return save(network.adapters())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--epochs", type=int, default=fit.EPOCHS, help="0 keeps the adapters and only scores them")
    parser.add_argument("--into", type=Path, default=TRAINED, help="another folder, for an experiment")
    given = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    fit.log.setLevel(logging.INFO)

    base, into = bases.CLASSIFIER.download(), given.into
    into.mkdir(parents=True, exist_ok=True)
    if given.epochs:
        (into / bases.ADAPTERS).write_bytes(train(base, given.epochs))
    (into / "classifier.onnx").write_bytes(graphs.classifier())
    (into / "multilingual.onnx").write_bytes(graphs.multilingual())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        weights.write_classifier(base, into, Path(scratch))
        validation = Validation(Classifier(Path(scratch)))
    thresholds = validation.thresholds()
    (into / THRESHOLDS).write_text(json.dumps(thresholds._asdict(), indent=2) + "\n")
    print(validation.tables(thresholds))  # noqa: T201


main()
