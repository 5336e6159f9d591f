"""`context` for 15 people through `privmem serve`: one caller's wait, and what one process serves."""

import asyncio
import json
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from statistics import median

from benchmarks import corpus, processes, race, report, stores
from benchmarks.sections.langgraph import FACTS
from privmem import Memory

PEOPLE, CALLERS = 15, 32
MOST_SECONDS, FEWEST_A_SECOND = 0.003, 1000


def run(bench):
    size = min(bench.people)
    paths = stores.paths(bench.store(size, FACTS))
    secret, rng = asyncio.run(_token(paths)), random.Random(1)

    def requests(count):
        return [_request(secret, rng.sample(range(size), PEOPLE)) for _ in range(count)]

    with _service(paths) as port:
        asyncio.run(_call(port, requests(bench.calls // 2)))  # Each person's first read of the day is written down.
        seconds = asyncio.run(_call(port, requests(bench.calls)))
        turns = [[requests(bench.calls // 20) for _ in range(CALLERS)] for _ in range(race.TURNS)]
        rates = [asyncio.run(_rate(port, batches)) for batches in turns]
    wait, rate = median(seconds), median(rates)
    rows = [
        ["Median, one caller", report.ms(wait), report.ms(MOST_SECONDS), report.verdict(wait < MOST_SECONDS)],
        ["p99, one caller", report.ms(report.p99(seconds)), "none", ""],
        [
            f"A second, {CALLERS} callers",
            report.number(rate),
            f"{FEWEST_A_SECOND:,}",
            report.verdict(rate >= FEWEST_A_SECOND),
        ],
    ]
    title = f"Context for {PEOPLE} people over HTTP: {size:,} people, {FACTS} facts each"
    note = f"The {race.TURNS} turns ran from {report.number(min(rates))} to {report.number(max(rates))} a second."
    report.table(title, ["Measure", "privmem", "Target", "Result"], rows, note)


async def _token(paths):
    async with Memory.open(**paths) as memory:
        return await memory.tokens.create("benchmark", places=[corpus.SERVER], per_minute=10**9)


@contextmanager
def _service(paths):
    settings = processes.environment() | {f"PRIVMEM_{name.upper()}": str(value) for name, value in paths.items()}
    command = [sys.executable, "-m", "privmem", "serve", "--port", "0"]
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as service:
        try:
            yield int(re.search(r"Serving at \S+:(\d+)", service.stderr.readline())[1])
        finally:
            service.terminate()


def _request(secret, people):
    """As bytes, since an HTTP library would cost the caller more than the service spends."""
    body = json.dumps({"users": [str(corpus.user_id(person)) for person in people]})
    headers = f"Host: localhost\r\nAuthorization: Bearer {secret}\r\nContent-Type: application/json"
    return f"POST /api/context HTTP/1.1\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


async def _call(port, requests):
    """The time that each took, over one connection."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    seconds = []
    for request in requests:
        start = time.perf_counter()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        seconds.append(time.perf_counter() - start)
        assert body.count(b"<member ") == PEOPLE
    writer.close()
    return seconds


async def _rate(port, batches):
    start = time.perf_counter()
    await asyncio.gather(*(_call(port, requests) for requests in batches))
    return sum(map(len, batches)) / (time.perf_counter() - start)
