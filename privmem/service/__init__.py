"""What each of `Memory`'s calls does: checking input, merging or reading in one transaction, and logging it."""
