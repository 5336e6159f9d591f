"""The `privmem` command."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from privmem.cli.app import execute  # In here, so that Ctrl-C during start-up is quiet too.

        status = execute(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.exit(status)
