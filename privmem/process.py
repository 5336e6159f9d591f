"""What a process of privmem's own needs, and a host's must be spared: its logging, signals and collector."""

import asyncio
import gc
import logging
import signal
from collections.abc import Coroutine
from contextlib import suppress

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_YOUNG_OBJECTS = 20_000
"""More than the requests under way hold, so that their objects are freed before the collector walks them."""


class _Discreet(logging.Formatter):
    """Only privmem's own messages are known to hold no personal text, so others' lose whatever may vary."""

    def format(self, record: logging.LogRecord) -> str:
        package = record.name.partition(".")[0]
        if package == "privmem":
            message = record.getMessage()
        elif package == "discord":
            message = str(record.msg)  # Its templates are fixed, and the values are all in the arguments.
        else:
            message = f"(message withheld, from {record.filename}:{record.lineno})"
        if record.exc_info and record.exc_info[0]:
            message += f" [{record.exc_info[0].__name__}]"
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"


def log_safely(level: int = logging.INFO) -> None:
    """Log privmem's messages from `level` up, and other packages' warnings without their values, to stderr."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("privmem").setLevel(level)


def settle_garbage() -> None:
    """Call it once started. A full collection would otherwise hold the event loop to walk all that start-up loaded."""
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


async def until_stopped(work: Coroutine[object, object, None]) -> None:
    """Run `work` to its end, or until SIGTERM or Ctrl-C cancels it."""
    loop, task = asyncio.get_running_loop(), asyncio.create_task(work)
    with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels the caller instead.
        for number in _STOP_SIGNALS:
            loop.add_signal_handler(number, task.cancel)
    try:
        await asyncio.wait([task])
    finally:
        task.cancel()
        await asyncio.wait([task])
    if not task.cancelled():
        task.result()
