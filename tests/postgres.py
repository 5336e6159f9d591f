"""A private PostgreSQL cluster on loopback. It never touches a cluster of the system's."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

PASSWORD = "only-for-these-tests"


def _binaries():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if initdb := (debian[-1] if debian else shutil.which("initdb")):
        return Path(initdb).parent
    reason = "PostgreSQL's server programs are not installed (on Debian: apt-get install postgresql)"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


class Cluster:
    def __init__(self):
        self._binaries = _binaries()
        # PostgreSQL refuses to run as root, and its user could not enter pytest's own folders.
        self._user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
        self._home = Path(tempfile.mkdtemp(prefix="privmem-postgres-"))
        self.folder = self._home / "cluster"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        (self._home / "password").write_text(PASSWORD)
        if self._user:
            for path in (self._home, self._home / "password"):
                shutil.chown(path, self._user)
        self._run("initdb", "-U", "privmem", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-locale", "-N")
        with (self.folder / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\nunix_socket_directories = ''\n")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._home)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=server.log")

    def crash(self):
        """Stop with no checkpoint and no goodbye, as a power cut would."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url(self, database="postgres"):
        return f"postgresql://privmem:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    @contextmanager
    def database(self):
        """The URL of a new, empty database."""
        name = f"test_{secrets.token_hex(6)}"
        query(self.url(), f"CREATE DATABASE {name}")
        try:
            yield self.url(name)
        finally:
            query(self.url(), f"DROP DATABASE {name} WITH (FORCE)")

    def _run(self, program, *arguments):
        command = [self._binaries / program, "-D", self.folder, *arguments]
        done = subprocess.run(command, cwd=self._home, user=self._user, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def query(url, sql, values=None):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql, values)
        return cursor.fetchall() if cursor.description else []
