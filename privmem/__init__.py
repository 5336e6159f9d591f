"""The memory that a Discord bot can be trusted with."""
