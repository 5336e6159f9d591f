"""Finding the right facts, and giving them to a model."""
