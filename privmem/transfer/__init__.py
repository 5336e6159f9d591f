"""Data on its way out (export) and in (one importer a format)."""
