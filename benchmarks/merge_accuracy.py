"""Score merging by the rules alone on a batch of cases: python benchmarks/merge_accuracy.py [BATCH ...] [--misses]."""

import argparse
import asyncio
import itertools
import tempfile
from collections import defaultdict
from pathlib import Path

from privmem import Memory

BATCHES = Path(__file__).parent / "merge_cases"
POLICY = '[screen]\nsensitive = "allow"\n'


def rows(batch):
    lines = batch.read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]


async def judge(memory, user, row):
    """Whether the merge was right, whether it lost a true fact, and whether the newer fact got its kind."""
    _, expected, older, newer, kind, *words = row
    first = await memory.save(user, older, place="dm")
    second = await memory.save(user, newer, place="dm")
    held = [fact.text for fact in (await memory.show(user)).facts]
    is_lost = False
    if expected == "replace":
        is_right = bool(second.removed and second.added)
    elif expected == "repeat":
        is_right = len(held) == len(first.added)
    elif expected == "trim":
        is_lost = not any(words[0] in text for text in held)
        is_right = not is_lost and not any(words[1] in text for text in held)
    else:
        is_lost = bool(second.removed or not second.added)
        is_right = not is_lost
    return is_right, is_lost, kind in {fact.kind for fact in (*second.added, *second.known)}


async def score(memory, batch, users, show_misses):
    tallies = defaultdict(list)
    for row in rows(batch):
        is_right, is_lost, has_kind = await judge(memory, next(users), row)
        for name in ("right", f"right, {row[0]}", f"right, {row[1]}"):
            tallies[name].append(is_right)
        tallies["a true fact lost"].append(is_lost)
        tallies["kind right"].append(has_kind)
        if show_misses and not (is_right and has_kind):
            print("kind:" if is_right else "miss:", " | ".join(row))
    print(batch.stem)
    for name, results in sorted(tallies.items()):
        print(f"  {name:18} {sum(results):4} of {len(results):<4} {sum(results) / len(results):6.1%}")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, default=sorted(BATCHES.glob("*.txt")))
    parser.add_argument("--misses", action="store_true", help="print each wrong row")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "policy.toml").write_text(POLICY)
        paths = {"data_dir": home / "data", "key_file": home / "root.key", "policy": home / "policy.toml"}
        async with Memory.open(**paths, reader=False, create=True) as memory:
            users = itertools.count(1)
            for batch in arguments.batches:
                await score(memory, batch, users, arguments.misses)


if __name__ == "__main__":
    asyncio.run(main())
