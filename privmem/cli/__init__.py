"""The `privmem` command."""

import gc
import os
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        import signal  # In here, as all that takes time, so that Ctrl-C during start-up is quiet too.

        # An import may turn a KeyboardInterrupt into another error, or print and swallow it. Nothing is open yet.
        if (usual := signal.getsignal(signal.SIGINT)) is signal.default_int_handler:
            signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
        gc.disable()  # Imports leave next to no garbage, so a short command is spared the collector's walks over them.
        from privmem.cli.app import execute

        gc.freeze()
        gc.enable()
        signal.signal(signal.SIGINT, usual)
        status = execute(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.exit(status)
