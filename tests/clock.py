from datetime import UTC, datetime, timedelta


class Clock:
    """A time that moves only when told to."""

    def __init__(self):
        self.now = datetime(2027, 1, 15, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **length):
        self.now += timedelta(**length)
