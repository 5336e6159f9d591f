"""The scheduled work: retention, the access log and backups. Each job is safe to interrupt and to run twice."""

from privmem.jobs.runner import Jobs

__all__ = ["Jobs"]
