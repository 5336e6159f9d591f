"""The `privmem` command."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from privmem.cli.app import execute  # In here, so that Ctrl-C during start-up is quiet too.

        gc.freeze()  # Spares a short command the collector's walk over every imported module.
        status = execute(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.exit(status)
