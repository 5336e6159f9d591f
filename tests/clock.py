from datetime import UTC, datetime, timedelta


class Clock:
    """A time that moves only when told to. It starts near the real one, so that a test may use both."""

    def __init__(self, now=None):
        self.now = now or datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) + timedelta(days=2)

    def __call__(self):
        return self.now

    def advance(self, **length):
        self.now += timedelta(**length)
