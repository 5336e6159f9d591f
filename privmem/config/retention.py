"""When things fall due. Reads and the retention job ask the same questions, so they cannot disagree."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from privmem.config.policy import Retention
from privmem.records.facts import CLOCK_SKEW, Place
from privmem.records.record import Record, Retired
from privmem.records.state import State


class Schedule:
    def __init__(self, policy: Retention) -> None:
        self._policy = policy
        self._keep_retired = timedelta(days=policy.retired_days)

    @property
    def fingerprint(self) -> tuple[int, int]:
        """The parts of the policy that stored due days depend on."""
        return self._policy.inactive_days, self._policy.retired_days

    def inactive_days(self, state: State) -> int:
        return min(state.retention_days or self._policy.inactive_days, self._policy.inactive_days)

    def has_lapsed(self, state: State, today: int) -> bool:
        return today - state.active_on > self.inactive_days(state)

    def lapsed_places(self, state: State, today: int) -> list[Place]:
        oldest_kept = today - self.inactive_days(state)
        return [place for place, day in state.active_in.items() if day < oldest_kept]

    def idle_past_the_policy(self, state: State, today: int) -> bool:
        """Whether the operator's limit, and not just the person's own, has run out for them in any place."""
        return today - min((state.active_on, *state.active_in.values())) > self._policy.inactive_days

    def restorable(self, record: Record, now: datetime) -> list[Retired]:
        return [retired for retired in record.history.retired if self._purge_at(retired) > now]

    def overdue(self, record: Record, now: datetime, departures: Mapping[Place, datetime]) -> set[str]:
        """The facts to destroy. `departures` are the servers whose grace has run out, and when the bot left each."""
        lapsed = self.lapsed_places(record.state, now.toordinal())
        return {retired.fact.id for retired in record.history.retired if self._purge_at(retired) <= now} | {
            fact.id
            for fact in record.live_and_retired()
            if fact.place in lapsed
            or (fact.expires_at and fact.expires_at <= now)
            # A user-installed app still works in that server, and what is told there afterwards stays.
            or (fact.place in departures and not departures[fact.place] < record.last_said(fact) <= now + CLOCK_SKEW)
        }

    def due_day(self, record: Record) -> int:
        """The first day on which the retention job may have work in this record."""
        state = record.state
        moments = [fact.expires_at for fact in record.facts if fact.expires_at]
        moments += map(self._purge_at, record.history.retired)
        lapses_on = min((state.active_on, *state.active_in.values())) + self.inactive_days(state) + 1
        return min(lapses_on, min(moments).toordinal()) if moments else lapses_on

    def _purge_at(self, retired: Retired) -> datetime:
        purge_at = retired.retired_at + self._keep_retired
        return min(purge_at, retired.fact.expires_at or purge_at)
