"""What every section is given: the sizes asked for, and filled stores."""

import asyncio
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks import report, stores


@dataclass
class Bench:
    scratch: Path
    people: list[int]
    large: int
    calls: int
    million: bool

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def store(self, people, facts):
        """A folder with a key and a store that the caller may change. Each size is filled only once."""
        pristine = self.scratch / f"pristine-{people}-{facts}"
        if not pristine.exists():
            report.progress(f"filling privmem with {people:,} x {facts:,} facts")
            asyncio.run(stores.fill(pristine, people, facts))
        folder = shutil.copytree(pristine, self.folder(), dirs_exist_ok=True)
        os.sync()  # Or the copy would still be reaching the disk during the first timed writes.
        return folder
