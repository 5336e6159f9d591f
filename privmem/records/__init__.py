"""Facts, places, a record and its pure changes, and the results that callers get."""
