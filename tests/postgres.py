"""A private PostgreSQL cluster on loopback. It never touches a cluster of the system's."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

PASSWORD = "only-for-these-tests"


def _binaries():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if initdb := (debian[-1] if debian else shutil.which("initdb")):
        return Path(initdb).parent
    return _missing("PostgreSQL's server programs are not installed (on Debian: apt-get install postgresql)")


def _missing(reason):
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self):
        self._binaries = _binaries()
        # PostgreSQL refuses to run as root, and its user could not enter pytest's own folders.
        self._user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
        self._home = Path(tempfile.mkdtemp(prefix="privmem-postgres-"))
        self.folder = self._home / "cluster"
        self.port = _free_port()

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

    @contextmanager
    def pooled(self, url, **options):
        """The same database's URL through a PgBouncer of this test's own."""
        program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        program = program or _missing("PgBouncer is not installed (on Debian: apt-get install pgbouncer)")
        port, settings = _free_port(), self._home / "pgbouncer.ini"
        options |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_type": "any"}
        server = f"* = host=127.0.0.1 port={self.port} user=privmem password={PASSWORD}"
        settings.write_text(
            "\n".join(["[databases]", server, "[pgbouncer]", *(f"{k} = {v}" for k, v in options.items())])
        )
        settings.chmod(0o644)
        with subprocess.Popen([program, "-q", settings], user=self._user) as pooler:
            try:
                while pooler.poll() is None:
                    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                        break
                    time.sleep(0.02)
                yield url.replace(f":{self.port}/", f":{port}/")
            finally:
                pooler.kill()

    def certificate(self):
        """Offer TLS from now on. Returns the certificate, which signs itself."""
        certificate, key = self.folder / "server.crt", self.folder / "server.key"
        request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
        subprocess.run(
            [*request, "-out", certificate, "-keyout", key], user=self._user, capture_output=True, check=True
        )
        query(self.url(), "ALTER SYSTEM SET ssl = on")
        self._run("pg_ctl", "restart", "--wait", "--log=server.log")
        return certificate

    def _run(self, program, *arguments):
        command = [self._binaries / program, "-D", self.folder, *arguments]
        done = subprocess.run(command, cwd=self._home, user=self._user, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def query(url, sql, values=None):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql, values)
        return cursor.fetchall() if cursor.description else []
