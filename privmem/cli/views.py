"""Facts and changes, as lines."""

from collections.abc import Iterator, Mapping, Sequence

from privmem import DM, EVERYWHERE, UNDATED, Change, Fact, Place, Profile, as_json
from privmem.cli import terminal
from privmem.cli.terminal import Report
from privmem.wording import ENGLISH, moment, say

_DOUBTFUL = "Is this still true? (`privmem settle` takes the answer)"
_HEADINGS = {"name": "Names", "preference": "Preferences", "background": "Background"}


def where(place: Place) -> str:
    name = f"server {place}" if isinstance(place, int) else place
    return {DM: "in DMs only", EVERYWHERE: "everywhere"}.get(name, f"in {name} and in DMs")


def fact_lines(facts: Sequence[Fact]) -> list[str]:
    return terminal.columns([(f"  {fact.id}", _day(fact), str(fact.place), _text(fact)) for fact in facts])


def profile_lines(profile: Profile) -> Iterator[str]:
    if profile.paused:
        yield "Paused: the bot neither recalls these facts nor adds to them."
    if profile.display_name:
        yield f"Discord name: {profile.display_name}"
    for kind, heading in _HEADINGS.items():
        yield from _section(heading, [fact for fact in profile.facts if fact.kind == kind])
    if not profile.facts:
        yield "No facts are held."
    yield from _section(_DOUBTFUL, profile.doubtful)
    yield from _section("Hidden wherever a newer fact is used", profile.hidden)
    yield from _section("Recently replaced (`privmem bring-back` restores one)", profile.retired)


def report(change: Change, **headings: str) -> Report:
    return Report(as_json(change), change_lines(change, **headings))


def change_lines(change: Change, *, added: str = "Added", removed: str = "Replaced") -> Iterator[str]:
    sections = {
        added: [fact for fact in change.added if fact not in change.kept],
        removed: change.removed,
        "Kept, as still true": change.kept,
        "Already known": change.known,
        "Hidden wherever the newer fact is used": change.hidden,
        "Already replaced by something said later": change.outdated,
        _DOUBTFUL: change.doubtful,
        "Replaced earlier, and still restorable (`privmem forget` destroys one)": change.older,
    }
    for heading, facts in sections.items():
        yield from _section(heading, facts)
    if not any(sections.values()):
        yield "No fact changed."
    if change.confined:
        yield "A sensitive topic was kept for DMs only."
    if change.restricted:
        yield f"{say(ENGLISH, 'import-settings')}: {', '.join(say(ENGLISH, each) for each in change.restricted)}"
    yield from reason_lines("Skipped", change.skipped)


def reason_lines(heading: str, counts: Mapping[str, int]) -> Iterator[str]:
    if counts:
        yield heading
        yield from (f"{count:>9,}  {say(ENGLISH, reason)}" for reason, count in counts.items())


def _section(heading: str, facts: Sequence[Fact]) -> list[str]:
    return [heading, *fact_lines(facts)] if facts else []


def _day(fact: Fact) -> str:
    return "undated" if fact.said_at == UNDATED else f"{fact.said_at:%Y-%m-%d}"


def _text(fact: Fact) -> str:
    marks = (
        ["sensitive"] * fact.sensitive
        + ["learned"] * fact.learned
        + ([f"until {moment(fact.expires_at)}"] if fact.expires_at else [])
    )
    return f"{fact.text}  ({', '.join(marks)})" if marks else fact.text
