"""The same calls for several contenders, who take turns so that a noisy moment is shared among them."""

import random
from statistics import median
from typing import NamedTuple

from benchmarks import corpus

TURNS = 10
CALLERS = 64
IN_CONVERSATION = 15


class Timed(NamedTuple):
    seconds: list[float]
    results: list[object]

    @property
    def median(self):
        return median(self.seconds)


class Work:
    """Seeded calls for a store of this many people, with this many facts each."""

    def __init__(self, people, facts):
        self._people, self._facts, self._rng = range(people), facts, random.Random(people)

    def show(self, count):
        return [[corpus.user_id(person)] for person in self._anyone(count)]

    def context(self, count):
        size = min(IN_CONVERSATION, len(self._people))
        return [[list(map(corpus.user_id, self._rng.sample(self._people, size)))] for _ in range(count)]

    def ranked_context(self, count):
        return [[users, corpus.question_for(1, self._facts, self._rng)[0]] for (users,) in self.context(count)]

    def questions(self, count):
        """Calls to `search`, and the right answer to each."""
        asked = [(corpus.user_id(p), *corpus.question_for(p, self._facts, self._rng)) for p in self._anyone(count)]
        return [[user, question] for user, question, _ in asked], [answer for *_, answer in asked]

    def search(self, count):
        return self.questions(count)[0]

    def save(self, count):
        return [[corpus.user_id(p), corpus.statement_for(p, self._facts, self._rng)] for p in self._anyone(count)]

    def erase(self, count):
        return [[corpus.user_id(person)] for person in self._rng.sample(self._people, min(count, len(self._people)))]

    def _anyone(self, count):
        return self._rng.choices(self._people, k=count)


def latencies(name, entries):
    """`entries` holds `(process, calls)`. Gives a `Timed` for each, less a first turn that only warms up."""
    timed = [Timed([], []) for _ in entries]
    for turn, at, process, calls in _turns(entries):
        seconds, results = process.ask("each", name, calls)
        timed[at].results.extend(results)
        timed[at].seconds.extend(seconds if turn else ())
    return timed


def rates(name, entries):
    """Each entry's median rate a second, with many callers at once."""
    seen = [[] for _ in entries]
    for turn, at, process, calls in _turns(entries):
        seconds = process.ask("together", name, calls, CALLERS)
        seen[at] += [len(calls) / seconds] if turn else []
    return list(map(median, seen))


def _turns(entries):
    for turn in range(TURNS):
        for offset in range(len(entries)):
            at = (turn + offset) % len(entries)
            process, calls = entries[at]
            yield turn, at, process, calls[len(calls) * turn // TURNS : len(calls) * (turn + 1) // TURNS]
