"""`python -m privmem`."""

from privmem.cli import main

if __name__ == "__main__":
    main()
