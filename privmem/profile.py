"""What `Memory.show` returns."""

from msgspec import Struct, field

from privmem.facts import Fact
from privmem.merge import rules
from privmem.opaque import Opaque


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

    @property
    def summary(self) -> UserDataResponse:
        """A name fact that gives no name, such as "Don't call me Sam", counts as an instruction."""
        names: list[str] = []
        instructions, background = [], []
        for fact in self.facts:
            if fact.kind == "background":
                background.append(fact.text)
            elif fact.kind == "name" and (given := rules.names_in(fact.text)):
                names += given
            else:
                instructions.append(fact.text)
        if not names and self.display_name:
            names = [self.display_name]
        return UserDataResponse("\n".join(instructions), "\n".join(background), list(dict.fromkeys(names)))

    def __repr__(self) -> str:
        return f"<Profile of {len(self.facts)} facts>"
