"""The file format of archives and ledgers: a header, then MessagePack items in chunks that are sealed one by one.

Each chunk is bound to the header, to its position and to whether it is the last, so none can be changed, moved or
cut off unnoticed. No length is believed before it is authenticated, so a bad file costs one chunk of memory.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar

from msgspec import DecodeError, msgpack

from privmem.errors import DamagedRecord, SetupError
from privmem.vault import crypto

T = TypeVar("T")
H = TypeVar("H")

VERSION = 1
CHUNK_BYTES = 2**18 - 4
"""With its length, this fills an envelope exactly."""

_ID_BYTES, _LENGTH_BYTES = 16, 4
_CHECK_BYTES = crypto.envelope_bytes(0)
_SEALED_CHUNK_BYTES = crypto.envelope_bytes(CHUNK_BYTES)


def store_id_of(path: Path, kind: str) -> bytes:
    return Stream(path, kind, msgpack.Decoder()).store_id


def write(file: BinaryIO, kind: str, store_id: bytes, secret: bytes, items: Iterable[object]) -> None:
    header = _title(kind) + bytes([VERSION]) + store_id + crypto.random_bytes(_ID_BYTES)
    key, positions = _file_key(secret, header), count()
    file.write(header + key.seal(b"", b"check"))
    waiting = bytearray()
    for item in items:
        encoded = msgpack.encode(item)
        waiting += len(encoded).to_bytes(_LENGTH_BYTES) + encoded
        while len(waiting) > CHUNK_BYTES:
            file.write(key.seal(bytes(waiting[:CHUNK_BYTES]), _context(next(positions), last=False)))
            del waiting[:CHUNK_BYTES]
    file.write(key.seal(bytes(waiting), _context(next(positions), last=True)))


class Stream(Generic[T]):
    """A file whose header has been read. Each iteration reads it again, and is complete only if nothing is raised."""

    def __init__(self, path: Path, kind: str, decoder: "msgpack.Decoder[T]") -> None:
        self.path, self._kind, self._decoder = path, kind, decoder
        with path.open("rb") as file:
            self._header, self._check = self._read_header(file)
        self.store_id = self._header[-2 * _ID_BYTES : -_ID_BYTES]
        self._secret = b""

    def unlock(self, secrets: Sequence[bytes]) -> bool:
        for secret in secrets:
            try:
                _file_key(secret, self._header).open(self._check, b"check")
            except DamagedRecord:
                continue
            self._secret = secret
            return True
        return False

    def first(self, kind: type[H]) -> H:
        if not isinstance(item := next(iter(self), None), kind):
            raise self.damaged()
        return item

    def __iter__(self) -> Iterator[T]:
        try:
            yield from map(self._decoder.decode, self._encoded_items())
        except (DamagedRecord, DecodeError, UnicodeDecodeError, RecursionError):
            pass
        else:
            return
        raise self.damaged()

    def damaged(self) -> SetupError:
        return SetupError(f"The {self._kind} {self.path} is damaged or cut short. Use another copy of it.")

    def _encoded_items(self) -> Iterator[bytearray]:
        waiting = bytearray()
        for chunk in self._chunks():
            waiting += chunk
            while len(waiting) >= (end := _LENGTH_BYTES + int.from_bytes(waiting[:_LENGTH_BYTES])):
                yield waiting[_LENGTH_BYTES:end]
                del waiting[:end]
        if waiting:
            raise DamagedRecord

    def _chunks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            key = _file_key(self._secret, self._read_header(file)[0])
            sealed = file.read(_SEALED_CHUNK_BYTES)
            for position in count():
                following = file.read(_SEALED_CHUNK_BYTES)
                yield key.open(sealed, _context(position, last=not following))
                if not (sealed := following):
                    return

    def _read_header(self, file: BinaryIO) -> tuple[bytes, bytes]:
        title = _title(self._kind)
        header, check = file.read(len(title) + 1 + 2 * _ID_BYTES), file.read(_CHECK_BYTES)
        if not title.startswith(header[: len(title)]):
            raise SetupError(f"{self.path} is not a privmem {self._kind}. If it was compressed, unpack it first.")
        if len(check) < _CHECK_BYTES:
            raise self.damaged()
        if header[len(title)] > VERSION:
            raise SetupError(f"The {self._kind} {self.path} is from a newer privmem. Upgrade privmem to read it.")
        return header, check


def _title(kind: str) -> bytes:
    return f"privmem {kind}\n".encode()


def _file_key(secret: bytes, header: bytes) -> crypto.Key:
    return crypto.Key(crypto.derive(secret, f"file {header.hex()}"))


def _context(position: int, *, last: bool) -> bytes:
    return position.to_bytes(8) + bytes([last])
