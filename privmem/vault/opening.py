"""Finding or making the store that the settings describe, and checking the root key against it."""

from filelock import FileLock

from privmem.errors import DamagedRecord, SetupError
from privmem.settings import Settings
from privmem.store import sqlcipher
from privmem.store.base import FORMAT_VERSION, Store
from privmem.vault import crypto
from privmem.vault.keyring import Keyring, database_key
from privmem.vault.root_key import key_file_of, make_key_file, read_root_key

STORE_ID_BYTES = 16


def open_store(settings: Settings, *, create: bool) -> tuple[Store, Keyring]:
    try:
        if not create:
            return _open(settings)
        if not (settings.key_file or settings.key or settings.key_command):
            # A key that lands unnoticed inside a container is lost with it.
            raise SetupError("Making a store needs the key's location: pass key_file, or set PRIVMEM_KEY_FILE.")
        key_file_of(settings)
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(settings.data_dir / "create.lock"):
            return _open(settings, create=True)
    except OSError as error:
        path = error.filename or settings.data_dir
        raise SetupError(f"{path} cannot be used ({error.strerror}). Check the disk and its permissions.") from None


def first_meta(root_key: bytes, store_id: bytes) -> dict[str, bytes]:
    """What a new store holds."""
    key_check = Keyring(root_key, store_id).seal_meta("key_check", True)
    return {"format": str(FORMAT_VERSION).encode(), "store_id": store_id, "key_check": key_check}


def _open(settings: Settings, *, create: bool = False) -> tuple[Store, Keyring]:
    path = settings.data_dir / sqlcipher.FILE_NAME
    if not sqlcipher.exists(path):
        if not create:
            raise SetupError(f"There is no store in {settings.data_dir}. Run `privmem init`, or set PRIVMEM_DATA_DIR.")
        if settings.key_file and not settings.key_file.exists():
            make_key_file(settings.key_file)
    root_key = read_root_key(settings)
    meta = (lambda: first_meta(root_key, crypto.random_bytes(STORE_ID_BYTES))) if create else None
    store = sqlcipher.SqlCipherStore(path, database_key(root_key), first_meta=meta)
    return store, _keyring_of(store, root_key)


def _keyring_of(store: Store, root_key: bytes) -> Keyring:
    keyring = Keyring(root_key, store.meta("store_id") or b"")
    try:
        keyring.open_meta("key_check", store.meta("key_check") or b"", bool)
    except DamagedRecord:
        store.close()
        raise SetupError("The root key is not this store's. Give the key that the store was made with.") from None
    return keyring
