"""Those that say what a new fact means for a held one. None sees a record, a place or a key."""
