"""What each command and button does: a handler takes a `Turn`, calls the memory, and returns a `Reply`."""
