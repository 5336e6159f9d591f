"""Deciding what a statement adds, repeats and replaces. Nothing here touches the store."""
