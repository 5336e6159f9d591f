"""A chat model's way to forget: only what it can see where it speaks, and the person can restore it."""

from privmem.errors import Refused
from privmem.merge import forgetting
from privmem.merge.hiding import readable
from privmem.merge.indexing import complete, terms_of
from privmem.merge.merging import MOST_RETIRED, Merge
from privmem.recall.ranking import on_topic
from privmem.recall.words import Query
from privmem.records.facts import DM, Fact, Place, covers
from privmem.records.record import NO_FACT
from privmem.records.results import Change
from privmem.records.subjects import Actor
from privmem.service.core import Core
from privmem.service.correcting import Correction


async def retire(core: Core, actor: Actor, subject: str, what: str, place: Place) -> Change:
    """`what` is a fact's id, some of its words, or empty for what the latest change added."""
    if not isinstance(what, str):
        raise Refused("error-not-text")
    if actor.token and not what.strip():  # The answer would tell it whether the latest change was made elsewhere.
        raise Refused("tool-bad-call")

    def work(merge: Merge) -> Place:
        record = merge.record
        seen = readable(record, place, merge.now)
        whole = [fact for fact in seen if what.strip() == fact.id or what.casefold() == fact.text.casefold()]
        meant = whole or _meant(merge, seen, what)
        if len(meant) > MOST_RETIRED and not whole:
            raise Refused("tool-too-many", count=len(meant))
        if not meant:
            raise Refused("error-unknown-fact")
        if any(fact not in record.facts for fact in meant):
            raise Refused("error-partly-elsewhere")
        for fact in meant:
            rests = [] if whole or not what.strip() else forgetting.besides(merge, fact, what)
            # Otherwise a copy that it was hiding would be given in its stead.
            for copy in record.unexpired(merge.now):
                if copy.text.casefold() == fact.text.casefold() and (place == DM or covers(copy.place, place)):
                    merge.retire(copy, successors := [NO_FACT])
                    successors += [kept for rest in rests for kept in merge.keep(copy, rest)]
        return place

    return await Correction(core, actor, subject, "retire", work, adds=True).run()


def _meant(merge: Merge, seen: list[Fact], what: str) -> list[Fact]:
    if what.strip():
        scores = Query(what, strict=True).scores(complete(terms_of(merge.record, seen), seen))
        return [seen[at] for at in on_topic(scores)]
    # Never an earlier change's facts, even if the latest added none that can be seen here.
    history = merge.record.history
    added = {key for step in history.steps[-1:] for key in step.added}
    added -= {part for retired in history.retired for part in retired.successors[1:]}
    return [fact for fact in seen if fact.id in added]
