"""Dated archives, and the one ledger beside them that holds the keys which open their records."""
