"""What calls on a whole record, or on the whole store, return. No repr here shows a person's text or id."""

from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from privmem.records.facts import UNDATED, Kind, Place
from privmem.records.opaque import Opaque


class PersonSettings(Opaque, Struct, frozen=True):
    paused: bool = False
    model_consent: bool | None = None
    """`None` until they have answered for the models that are configured now."""
    default_place: Place | None = None
    """`None` is wherever they say it."""
    retention: timedelta | None = None
    """Their own, shorter than the policy's."""
    has_record: bool = False
    learning: bool = False
    """Whether `Memory.observe` keeps facts from their messages."""
    chat_consent: bool = False
    """Whether those messages may go to the merge model. Unless the policy assumes consent, that takes a
    `model_consent` given while `learning` is on."""
    learning_chosen: bool = False
    """Until they have turned `learning` on or off, a mem0 client's `add` learns from them though it is false."""


Action = Literal[
    "save", "edit", "forget", "undo", "restore", "retire", "settle", "learn", "import", "pause", "resume",
    "configure", "expire", "erase", "show", "search", "recall", "preview", "log", "export", "send",
]  # fmt: skip


class LogEntry(Opaque, Struct, frozen=True):
    at: datetime
    """For a count of reads, the last of them."""
    action: Action
    role: str
    """`"person"`, `"bot"`, `"owner"`, `"operator"`, `"job"`, `"model"`, or `"token:"` and a token's name."""
    place: Place | None
    model: str | None = None
    count: int = 1

    def __repr__(self) -> str:
        return f"<LogEntry {self.action} by {self.role}>"


class Receipt(Struct, frozen=True):
    """What an erasure did. `id` names its entry in the access log, and nothing else links the two."""

    id: str
    erased_at: datetime
    existed: bool
    scrub: Literal["done", "pending", "beyond-reach"]
    """The destroyed key's old copies: gone; waiting for a reader to finish; or in PostgreSQL's dead rows and WAL."""
    backups: Literal["none", "pending"]
    """`"pending"`: archives can restore them until the ledger job has next run."""


class DayTotals(Struct, frozen=True):
    day: date
    saves: int
    saves_by_model: int
    reads: int


class JobReport(Struct, frozen=True):
    name: str
    outcome: Literal["ok", "halted", "failed", "busy"]
    """`"halted"` waits for the operator; `"busy"` means that another process is running the jobs."""
    finished_at: datetime = UNDATED
    counts: dict[str, int] = field(default_factory=dict)
    problem: str | None = None


class Stats(Struct, frozen=True):
    """Totals only: nothing here is about one person."""

    people: int
    shared_records: int
    damaged_records: int
    facts: dict[Kind, int]
    days: list[DayTotals]
    """The last 30 days that had any activity, oldest first."""
    jobs: list[JobReport]
    """Each job's last run."""

    @property
    def share_merged_by_model(self) -> float:
        saves = sum(day.saves for day in self.days)
        return sum(day.saves_by_model for day in self.days) / saves if saves else 0.0


class Verification(Struct, frozen=True):
    records: int
    log_entries: int
    problems: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems


class Copied(Struct, frozen=True, kw_only=True):
    """What a backup, a restore or a rotation carried over."""

    records: int
    facts: int
    log_entries: int
    damaged_records: int
    """Left behind, since they do not open. An earlier archive can still restore them."""
    log_intact: bool
    """False if the access log had a break or a forged entry. Only authentic entries are carried over."""


class BackupReport(Copied, frozen=True, kw_only=True):
    archive: Path
    ledger: Path
    size: int
    """The archive's, in bytes."""


class ArchiveInfo(Copied, frozen=True, kw_only=True):
    """What restoring an archive with the ledger beside it would give."""

    archive: Path
    made_at: datetime
    ledger_written_at: datetime
    erased: int
    """Records that cannot be decrypted, because their owners were erased."""
    missing: int
    """Records that cannot be decrypted, because the ledger never knew them."""
    ledger_is_older: bool
    warning: str | None
    """With an older ledger: who may be missing or come back."""


class RestoreReport(ArchiveInfo, frozen=True, kw_only=True):
    replaced_a_store: bool


class RotationReport(Copied, frozen=True, kw_only=True):
    key_file: Path
    """Holds the new key."""
    former_key_file: Path | None
    """Holds the old key, for copies of the ledger that privmem cannot reach. `None` if it came from the environment."""
    ledgers_waiting: list[Path]
    """Backup folders that were away. Until a job reaches them, their ledgers open only with the old key."""
