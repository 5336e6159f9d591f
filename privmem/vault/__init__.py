"""Keys, sealed records, the access log and backups: all that stands between plain records and the store."""
