"""The contenders. Each runs in a process of its own, and offers the same calls."""
