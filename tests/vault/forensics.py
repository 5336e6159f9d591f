"""Reading a store's files as someone who holds every key, without SQLite's help: free space and old frames too."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from privmem.vault.keyring import database_key
from privmem.vault.root_key import read_key_file

PAGE, RESERVED, SALT = 4096, 80, 16
WAL_HEADER, FRAME_HEADER = 32, 24


def decrypted_files(paths):
    key = database_key(read_key_file(paths["key_file"]))
    database = (paths["data_dir"] / "privmem.db").read_bytes()
    wal_file = paths["data_dir"] / "privmem.db-wal"
    wal = wal_file.read_bytes() if wal_file.exists() else b""
    pages = [(at // PAGE + 1, database[at : at + PAGE]) for at in range(0, len(database), PAGE)]
    frames = [wal[at : at + FRAME_HEADER + PAGE] for at in range(WAL_HEADER, len(wal), FRAME_HEADER + PAGE)]
    pages += [(int.from_bytes(frame[:4]), frame[FRAME_HEADER:]) for frame in frames]
    return b"".join(_decrypt(key, page[SALT:] if number == 1 else page) for number, page in pages)


def _decrypt(key, page):
    iv = page[-RESERVED : -RESERVED + 16]
    return Cipher(algorithms.AES(key), modes.CBC(iv)).decryptor().update(page[:-RESERVED])
