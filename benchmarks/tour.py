"""Touring every feature on both back ends, at 20 and 1,000 facts. Each lap takes a new person."""

import asyncio
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager

from benchmarks import report, stores

SIZES = (20, 1000)
BYSTANDERS = 14
"""With the lap's own person, they make a conversation. They are the first people in the store."""

NEW = "I volunteer at the harbour in Porto"
CORRECTED = "I live in Reykjavik", "I live in Valletta"
REWORDED = "I volunteer at the aquarium in Porto"
QUERY = "lighthouse in Valletta"
LIST = "\n".join(f"- I own a {thing}" for thing in ("kayak", "loom", "tandem", "sextant", "kiln"))


class Stopwatch:
    def __init__(self):
        self.seconds = defaultdict(list)

    @contextmanager
    def __call__(self, name):
        start = time.perf_counter()
        yield
        self.seconds[name].append(time.perf_counter() - start)


def stores_for(bench, laps):
    """Yields a column's title, and the keywords that open its freshly filled store."""
    with ExitStack() as stack:
        cluster = _cluster(stack)
        for backend in ("SQLCipher", "PostgreSQL") if cluster else ("SQLCipher",):
            for facts in SIZES:
                report.progress(title := f"{backend}, {facts:,} facts")
                folder, url = (
                    bench.folder(),
                    stack.enter_context(cluster.database()) if backend == "PostgreSQL" else None,
                )
                asyncio.run(stores.fill(folder, BYSTANDERS + laps, facts, url))
                options = stores.paths(folder) | {"policy": stores.roomy_policy(folder)}
                yield title, options | ({"database_url": url} if url else {})


def _cluster(stack):
    import pytest

    from tests.postgres import Cluster

    try:
        return stack.enter_context(Cluster())
    except pytest.skip.Exception as missing:
        print(f"Left out: {missing}.\n")
        return None


def table(title, columns, cell, note=""):
    """`columns` maps a column's title to each feature's samples."""
    features = next(iter(columns.values()))
    rows = [[feature, *(cell(samples[feature]) for samples in columns.values())] for feature in features]
    report.table(title, ["Feature", *columns], rows, note)
