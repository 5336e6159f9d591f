"""What a restore must respect, gathered from the archive's ledger, the store's other ledgers and the store itself."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from privmem.errors import PrivmemError
from privmem.vault.access import Access
from privmem.vault.backup.book import Book, Folder
from privmem.vault.backup.keeper import Keeper
from privmem.vault.backup.ledger import Entry, Ledger
from privmem.vault.copying import ERASED, scan
from privmem.vault.keyring import Keyring


class Knowledge:
    def __init__(self, ledger: Ledger, keyring: Keyring, live: Access | None) -> None:
        """`live` is the store that is about to be replaced. A damaged one tells what it can."""
        self._keyring = keyring
        self.entries: dict[str, Entry] = {}
        self.erased: set[bytes] = set()
        told = self._hear_from(live) if live else None
        if told:
            ledger = Ledger(ledger.path.parent, keyring.store_id, [keyring.ledger_secret])
        others = self._other_ledgers(ledger, [ledger.head.book, *([told] if told else ())])
        sources = sorted([ledger, *others], key=lambda source: source.head.generation)
        rolled_back = told is None or sources[-1].head.generation > told.generation
        self.book = sources[-1].head.book if told is None or rolled_back else told
        for source in sources:
            self._read(source, [self.book, *([told] if told else ())], needed=source is ledger)
        if live and not rolled_back:
            with suppress(PrivmemError):
                self._absorb(filter(None, scan(live, Entry.of)))
        self._take_over(ledger, sources)

    def _hear_from(self, live: Access) -> Book | None:
        """Its latest erasures and changes go to the ledgers first, since the restore drops the records they are in."""
        keeper = None
        with suppress(PrivmemError):
            keeper = Keeper(live, datetime.now(UTC))
            keeper.update_all()
        with suppress(PrivmemError):
            self.erased |= live.read_meta(ERASED, set[bytes])
        return keeper.book if keeper else None

    def _other_ledgers(self, ledger: Ledger, books: list[Book]) -> list[Ledger]:
        found = {}
        for book in books:
            for folder in book.folders:
                if other := Ledger.of(folder, book, self._keyring):
                    found[other.path] = other
        return [other for path, other in found.items() if path != ledger.path]

    def _read(self, source: Ledger, books: list[Book], *, needed: bool) -> None:
        folders = [folder for book in books for folder in book.folders if folder.behind]
        tests = [folder.erased_since(source.head.generation, self._keyring) for folder in folders]
        try:
            for entry in source.entries(self.erased):
                if any(was_erased(entry.subject) for was_erased in tests):
                    self.erased.update(entry.keys)
                else:
                    self._absorb([entry])
        except (OSError, PrivmemError):
            if needed:
                raise

    def _absorb(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            earlier = self.entries.get(entry.subject)
            self.entries[entry.subject] = entry.absorb(earlier)

    def _take_over(self, ledger: Ledger, sources: list[Ledger]) -> None:
        """Make the book that of the restored store, which goes on keeping every ledger that the lost one kept."""
        self.entries = {subject: entry for subject, entry in self.entries.items() if entry.without(self.erased)}
        book, path, head = self.book, ledger.path.parent, ledger.head
        found = {(source.path.parent, source.head.id): source.head.generation for source in sources}

        def is_there(folder: Folder) -> bool:
            return (folder.path, folder.ledger_id) in found

        if book.find(path, head.id) is None:
            book.adopt(path, head.id, head.generation, is_there)
        book.advance()
        for folder in book.folders:
            # The lost store may have written to a folder that is away, later than any ledger here knows.
            folder.generation = max(folder.generation, found.get((folder.path, folder.ledger_id), book.generation))
