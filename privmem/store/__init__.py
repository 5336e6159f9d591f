"""Rows of opaque bytes. All SQL lives here, and nothing here can read what it stores."""
