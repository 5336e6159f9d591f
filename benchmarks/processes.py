"""Starting the contenders' processes, and the environment that the peers are installed in."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import platformdirs

ROOT = Path(__file__).parent.parent
REQUIREMENTS = Path(__file__).with_name("peers.txt")

_NO_TELEMETRY = {
    "MEM0_TELEMETRY": "False",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


def environment():
    """The caller's own settings must never point a benchmark at a real store."""
    kept = {name: value for name, value in os.environ.items() if not name.upper().startswith("PRIVMEM_")}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    return kept | _NO_TELEMETRY | {"PRIVMEM_READER": "false", "PYTHONPYCACHEPREFIX": str(_cache() / "bytecode")}


def _cache():
    return platformdirs.user_cache_path("privmem-benchmarks")


class Process:
    """One module's `opened(**options)`, hosted by `benchmarks.worker`."""

    def __init__(self, module, python=sys.executable, **options):
        self._module = module
        command = [python, "-m", "benchmarks.worker", f"benchmarks.{module}", json.dumps(options, default=str)]
        self._child = subprocess.Popen(
            command, cwd=ROOT, env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        if error_type:
            self._child.kill()
        self._child.communicate()

    def ask(self, method, *arguments):
        print(json.dumps([method, arguments], default=str), file=self._child.stdin, flush=True)
        if not (reply := self._child.stdout.readline()):
            raise RuntimeError(f"The process for {self._module} ended early; its own error is above.")
        return json.loads(reply)

    def call(self, name, *arguments):
        return self.ask("call", name, *arguments)


@cache
def peers_python(base=sys.executable):
    """The interpreter of the peers' environment, which is made once and kept in the user's cache."""
    fingerprint = hashlib.sha256(REQUIREMENTS.read_bytes() + os.fsencode(Path(base).resolve())).hexdigest()[:12]
    folder = _cache() / fingerprint
    python = str(folder / "bin" / "python")
    if not (folder / "installed").exists():
        print(f"Installing the peers in {folder}", file=sys.stderr)
        subprocess.run([base, "-m", "venv", "--clear", "--without-pip", folder], check=True)
        if uv := shutil.which("uv"):
            install = [uv, "pip", "install", "--python", python]
        else:
            install = [sys.executable, "-m", "pip", "--python", python, "install"]
        subprocess.run([*install, "--quiet", "-r", REQUIREMENTS], cwd=ROOT, check=True, stdout=sys.stderr)
        (folder / "installed").touch()
    return python


def python_that_loads_extensions():
    """LangGraph's vector index is an SQLite extension, which some builds of Python cannot load."""
    test = "import sqlite3; sqlite3.Connection.enable_load_extension"
    for python in filter(None, (sys.executable, shutil.which("python3", path=os.defpath))):
        if subprocess.run([python, "-c", test], capture_output=True).returncode == 0:
            return python
    raise RuntimeError("LangGraph's vector index needs a Python that can load SQLite extensions, such as Debian's.")
