"""The config file: the variables that describe one store, as `NAME=value` lines."""

import io
import os
from collections.abc import Mapping
from pathlib import Path

import platformdirs
from dotenv.parser import parse_stream

from privmem.errors import SetupError

VARIABLE = "PRIVMEM_CONFIG"
SYSTEM_FILE = Path("/etc/privmem/privmem.env")

_LONGEST_CHARS = 100_000
_TEMPLATE = """\
# privmem's settings, which the bot, the service and every command read. Restart them after a change.
# A variable in the environment wins over its line here. Keep this file private.

{lines}
# Remove the # from a line to use it.
{examples}"""
_EXAMPLES = {
    "DISCORD_TOKEN": "",
    "PRIVMEM_CONTACT": "privacy@example.org",
    "PRIVMEM_BACKUP_DIR": "/var/backups/privmem",
    "PRIVMEM_CHAT_MODEL": "llama3.1",
    "PRIVMEM_CHAT_MODEL_URL": "http://localhost:11434/v1",
}


def expanded(path: str | Path) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise SetupError(f"The ~ in {path} names no user's home folder. Write the path in full.") from None


def config_path() -> Path:
    """The machine's file comes before the user's, so that nobody's own store takes the place of the service's."""
    if named := os.environ.get(VARIABLE):
        return expanded(named).absolute()
    if os.path.exists(SYSTEM_FILE):  # noqa: PTH110 - `Path.exists` raises in a folder that is closed to this user.
        return SYSTEM_FILE
    return platformdirs.user_config_path("privmem", appauthor=False) / SYSTEM_FILE.name


def read_config(path: Path) -> dict[str, str]:
    """The variables that have a value. No error quotes a line, which may hold a secret."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(_LONGEST_CHARS + 1)
    if len(text) > _LONGEST_CHARS or "\0" in text or "\ufffd" in text:
        raise SetupError(f"The config file {path} is not a short UTF-8 text. Check the path, and save it as UTF-8.")
    variables = {}
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and line.value is None):
            typed = line.original.string  # It begins with the blank lines before it.
            number = line.original.line + typed.count("\n") - typed.lstrip().count("\n")
            raise SetupError(f"Line {number} of {path} cannot be read. Write it as NAME=value.")
        if line.key and line.value:
            variables[line.key.upper()] = line.value
    return variables


def config_text(variables: Mapping[str, str]) -> str:
    escaped = {name: value.replace("\\", "\\\\").replace("'", "\\'") for name, value in variables.items()}
    return _TEMPLATE.format(
        lines="".join(f"{name}='{value}'\n" for name, value in escaped.items()),
        examples="".join(f"#{name}={value}\n" for name, value in _EXAMPLES.items() if name not in variables),
    )
