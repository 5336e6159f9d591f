"""A person's facts, as `Memory.show` gives them."""

from msgspec import Struct, field

from privmem.merge.hiding import hidden
from privmem.merge.judges import rules
from privmem.records.facts import Fact, Place
from privmem.records.opaque import Opaque
from privmem.records.subjects import Actor
from privmem.service.core import Core
from privmem.vault.sealed import SealedRecord
from privmem.vault.session import Session


class UserDataResponse(Opaque, Struct, frozen=True):
    """A profile in three parts, for a prompt or a summary."""

    procedural_memory: str
    user_background: str
    display_names: list[str]


class Profile(Opaque, Struct, frozen=True):
    facts: list[Fact] = field(default_factory=list)
    """Oldest first."""
    retired: list[Fact] = field(default_factory=list)
    """Recently replaced facts that can still be restored, latest first. Empty when reading for a place."""
    display_name: str | None = None
    paused: bool = False
    doubtful: list[Fact] = field(default_factory=list)
    """Those of `facts` that may be outdated, until `Memory.settle` has the member's answer. Empty for a place."""
    hidden: list[Fact] = field(default_factory=list)
    """Those of `facts` that a later one contradicts, and hides wherever both are read. Empty for a place."""

    @property
    def summary(self) -> UserDataResponse:
        """A name fact that gives no name, such as "Don't call me Sam", counts as an instruction."""
        names: list[str] = []
        instructions, background = [], []
        for fact in self.facts:
            if fact.kind == "background":
                background.append(fact.text)
            elif fact.kind == "name" and (given := rules.names_in(fact)):
                names += given
            else:
                instructions.append(fact.text)
        if not names and self.display_name:
            names = [self.display_name]
        return UserDataResponse("\n".join(instructions), "\n".join(background), list(dict.fromkeys(names)))

    def __repr__(self) -> str:
        return f"<Profile of {len(self.facts)} facts>"


async def show(core: Core, actor: Actor, subject: str, place: Place | None) -> Profile:
    def work(session: Session, record: SealedRecord | None) -> Profile:
        if record is None:
            return Profile()
        withheld = record.state.paused and actor.role == "bot" and place is not None
        facts = [] if withheld else core.usable(session, record, place)
        retired = [] if place is not None else [r.fact for r in reversed(core.schedule.restorable(record, session.now))]
        core.log_read(session, record, actor, "show", place)
        doubts = record.held.doubts
        doubtful = [fact for fact in facts if fact.id in doubts] if doubts and place is None else []
        overruled = hidden(record, facts) if place is None else []
        return Profile(facts, retired, record.state.display_name, record.state.paused, doubtful, overruled)

    return await core.on_record(subject, work, synced=False)
