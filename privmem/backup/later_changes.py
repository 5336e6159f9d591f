"""What a restore must respect, gathered from the archive's ledger, the store's other ledgers and the store itself."""

from contextlib import suppress
from datetime import UTC, datetime

from privmem.backup.ledger import Ledger, LedgerEntry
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
        self.entries: dict[str, LedgerEntry] = {}
        self.erased: set[bytes] = set()
        current = self._registry_of(live) if live else None
        if current:  # Its ledgers have just been rewritten.
            ledger = Ledger(ledger.path.parent, keyring)
        sources = self._ledgers_beside(ledger, [ledger.head.registry, current or Registry()])
        rolled_back = current is not None and any(current.is_outrun_by(*source.mark) for source in sources)
        self.registry = current if current and not rolled_back else sources[-1].head.registry
        behind = [folder for folder in self.registry.folders if folder.behind]
        if current and rolled_back:
            self.registry.folders += [f for f in current.folders if not self.registry.find(f.path, f.ledger_id)]
            behind += [folder for folder in current.folders if folder.behind]
        for source in sources:
            self._read(source, behind, needed=source is ledger)
        if live:
            self._read_live(live, trusted=not rolled_back)
        self.entries = {subject: entry for subject, entry in self.entries.items() if entry.without(self.erased)}
        self.ledgers_lag = rolled_back or any(folder.changed or folder.rescan for folder in self.registry.folders)
        self._take_over(ledger, sources, rescan=rolled_back)

    def _registry_of(self, live: Access) -> Registry | None:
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

    def _read(self, source: Ledger, behind: list[Folder], *, needed: bool) -> None:
        tests = [folder.erased_since(source.head.generation, self._keyring) for folder in behind]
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
            for entry in filter(None, scan(live, LedgerEntry.of)):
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
