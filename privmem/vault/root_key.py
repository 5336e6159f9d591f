"""Finding, checking and making the root key: 64 hexadecimal digits in a file, a variable or a command's output."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from privmem.config.settings import Settings, default_key_file
from privmem.errors import SetupError
from privmem.vault import crypto
from privmem.vault.files import sync_folder, write_whole

COMMAND_WAIT_SECONDS = 60
_LONGEST_KEY_FILE = 1024


def key_file_of(settings: Settings) -> Path | None:
    """The file that holds the key, or `None` if it comes from the environment."""
    if sum(source is not None for source in (settings.key_file, settings.key, settings.key_command)) > 1:
        raise SetupError("More than one of PRIVMEM_KEY_FILE, PRIVMEM_KEY and PRIVMEM_KEY_COMMAND is set. Keep one.")
    if settings.key or settings.key_command:
        return None
    path = settings.key_file or default_key_file()
    for name, folder in (("data", settings.data_dir), ("backup", settings.backup_dir)):
        if folder and path.resolve().is_relative_to(folder.resolve()):
            raise SetupError(f"The key file {path} is inside the {name} folder, so a thief gets both. Move it out.")
    return path


def read_root_key(settings: Settings) -> bytes:
    if path := key_file_of(settings):
        return read_key_file(path)
    if settings.key:
        return _parse(settings.key.get_secret_value(), "PRIVMEM_KEY")
    assert settings.key_command
    return _parse(_output_of(settings.key_command.get_secret_value()), "The output of PRIVMEM_KEY_COMMAND")


def make_key_file(path: Path) -> None:
    """Write a new random key, unless the file exists."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        write_whole(path, f"{crypto.random_bytes().hex()}\n".encode(), overwrite=False)


def next_key_file(key_file: Path) -> Path:
    """Where a rotation keeps the new key until the store is under it."""
    return Path(f"{key_file.resolve()}.next")


def promote(key_file: Path, old_key: bytes) -> Path:
    """Put the next key in the old one's place. Returns where the old one is kept: other files may still need it."""
    real = key_file.resolve()
    former = Path(f"{real}.former-{crypto.derive(old_key, 'file name')[:4].hex()}")
    write_whole(former, f"{old_key.hex()}\n".encode())
    next_key_file(key_file).replace(real)
    sync_folder(real.parent)
    return former


def read_key_file(path: Path) -> bytes:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_LONGEST_KEY_FILE)
    except FileNotFoundError:
        hint = "Put the store's key there, or point PRIVMEM_KEY_FILE at it."
        raise SetupError(f"There is no root key at {path}. {hint}") from None
    except OSError as error:
        raise SetupError(f"The key file {path} cannot be read ({error.strerror}). Check its owner.") from None
    if os.name == "posix" and path.stat().st_mode & 0o077 and not _is_mounted_secret(path):
        raise SetupError(f"Other users can read the key file. Run: chmod 600 {path}")
    return _parse(text, f"The key file {path}")


def _is_mounted_secret(path: Path) -> bool:
    """Container platforms mount a secret, or a folder of them, read-only and with a mode that cannot be changed.

    A file system that is merely read-only, as systemd makes all of them, still has its other users.
    """
    in_own_mount = os.path.ismount(path.parent) and path.parent not in (Path("/"), Path("/etc"))
    return bool(os.statvfs(path).f_flag & os.ST_RDONLY) and (os.path.ismount(path) or in_own_mount)


def _output_of(command: str) -> str:
    try:
        done = subprocess.run(  # noqa: S602 - The operator's own command line, pipes and all.
            command, shell=True, stdout=subprocess.PIPE, text=True, errors="replace", timeout=COMMAND_WAIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        done = None
    if done is None or done.returncode:
        raise SetupError("PRIVMEM_KEY_COMMAND failed or took too long. Run it yourself to see why.")
    return done.stdout


def _parse(text: str, source: str) -> bytes:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()):
        raise SetupError(f"{source} is not a root key, which is 64 hexadecimal digits. Check what it holds.")
    return bytes.fromhex(text.strip())
