"""A process that hosts one contender, and does what each line of its standard input asks."""

import asyncio
import json
import os
import resource
import sys
import time
from importlib import import_module
from pathlib import Path


class Host:
    """All timing happens in here, so the pipe is no part of any figure."""

    def __init__(self, side):
        self._side = side

    async def call(self, name, *arguments):
        return await getattr(self._side, name)(*arguments)

    async def each(self, name, calls):
        """The seconds that each call took, one after another, and what each gave."""
        work, seconds, results = getattr(self._side, name), [], []
        for arguments in calls:
            start = time.perf_counter()
            result = await work(*arguments)
            seconds.append(time.perf_counter() - start)
            results.append(result)
        return seconds, results

    async def together(self, name, calls, callers):
        """The seconds that all the calls took, shared among concurrent callers."""
        work, waiting = getattr(self._side, name), iter(calls)

        async def caller():
            for arguments in waiting:
                await work(*arguments)

        start = time.perf_counter()
        await asyncio.gather(*(caller() for _ in range(callers)))
        return time.perf_counter() - start

    async def peak_megabytes(self):
        if sys.platform == "linux":  # There, getrusage would count the parent's peak too.
            return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


async def serve(module, options):
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # Whatever a library prints must not be taken for a reply.
    async with import_module(module).opened(**options) as side:
        host = Host(side)
        while line := await asyncio.to_thread(sys.stdin.readline):
            method, arguments = json.loads(line)
            print(json.dumps(await getattr(host, method)(*arguments)), file=replies)


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1], json.loads(sys.argv[2])))
