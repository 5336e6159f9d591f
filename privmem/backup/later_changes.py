"""What a restore must respect, gathered from the archive's ledger, the store's other ledgers and the store itself."""

from contextlib import suppress
from datetime import UTC, datetime

from privmem.backup.ledger import Entry, Ledger
from privmem.backup.registry import Folder, Registry
from privmem.backup.updating import LedgerUpdater
from privmem.errors import PrivmemError
from privmem.vault.access import Access
from privmem.vault.keyring import Keyring
from privmem.vault.snapshot import ERASED, scan


class LaterChanges:
    def __init__(self, ledger: Ledger, keyring: Keyring, live: Access | None) -> None:
        """`live` is the store that is about to be replaced. A damaged one tells what it can."""
        self._keyring = keyring
        self.entries: dict[str, Entry] = {}
        self.erased: set[bytes] = set()
        told = self._hear_from(live) if live else None
        if told:
            ledger = Ledger(ledger.path.parent, keyring.store_id, [keyring.ledger_secret])
        sources = self._ledgers_beside(ledger, [ledger.head.registry, told or Registry()])
        rolled_back = told is not None and any(told.is_outrun_by(*source.mark) for source in sources)
        self.registry = told if told and not rolled_back else sources[-1].head.registry
        if told and rolled_back:
            self.registry.folders += [f for f in told.folders if not self.registry.find(f.path, f.ledger_id)]
        for source in sources:
            self._read(
                source, [self.registry, told] if told and rolled_back else [self.registry], needed=source is ledger
            )
        if live:
            self._read_live(live, trusted=not rolled_back)
        self.entries = {subject: entry for subject, entry in self.entries.items() if entry.without(self.erased)}
        self.ledgers_lag = rolled_back or any(folder.changed or folder.rescan for folder in self.registry.folders)
        self._take_over(ledger, sources, rescan=rolled_back)

    def _hear_from(self, live: Access) -> Registry | None:
        """Its latest erasures and changes go to the ledgers first, since the restore drops the records they are in."""
        updater = None
        with suppress(PrivmemError):
            updater = LedgerUpdater(live, datetime.now(UTC))
            updater.update_all()
        with suppress(PrivmemError):
            self.erased |= live.read_meta(ERASED, set[bytes])
        return updater.registry if updater else None

    def _ledgers_beside(self, ledger: Ledger, registries: list[Registry]) -> list[Ledger]:
        """That ledger and every other one of the store's that is in reach, oldest first."""
        others = (Ledger.of(folder, registry, self._keyring) for registry in registries for folder in registry.folders)
        by_path = {found.path: found for found in (*others, ledger) if found}
        return sorted(by_path.values(), key=lambda found: found.head.generation)

    def _read(self, source: Ledger, registries: list[Registry], *, needed: bool) -> None:
        folders = [folder for registry in registries for folder in registry.folders if folder.behind]
        tests = [folder.erased_since(source.head.generation, self._keyring) for folder in folders]
        try:
            for entry in source.entries(self.erased):
                if any(was_erased(entry.subject) for was_erased in tests):
                    self.erased.update(entry.keys)
                else:
                    self.entries[entry.subject] = entry.absorb(self.entries.get(entry.subject))
        except (OSError, PrivmemError):
            if needed:
                raise

    def _read_live(self, live: Access, *, trusted: bool) -> None:
        with suppress(PrivmemError):
            for entry in filter(None, scan(live, Entry.of)):
                known = self.entries.get(entry.subject)
                if known and not trusted:
                    entry.keep_refusals_of(known)
                self.entries[entry.subject] = entry.absorb(known)

    def _take_over(self, ledger: Ledger, sources: list[Ledger], *, rescan: bool) -> None:
        """Make the registry that of the restored store, which goes on keeping every ledger that the lost one kept."""
        registry = self.registry
        found = {(path, ledger_id): generation for path, ledger_id, generation in (s.mark for s in sources)}

        def is_there(folder: Folder) -> bool:
            return (folder.path, folder.ledger_id) in found

        if registry.find(ledger.path.parent, ledger.head.id) is None:
            registry.adopt(*ledger.mark, is_there)
        registry.advance()
        for folder in registry.folders:
            # The lost store may have written to a folder that is away, later than any ledger here knows.
            generation = found.get((folder.path, folder.ledger_id), registry.generation)
            folder.rescan |= rescan or generation < folder.generation
            folder.generation = generation
