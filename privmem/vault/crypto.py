"""The only module that touches cryptographic primitives.

An envelope is `version (1) | key id (4) | nonce (12) | AES-256-GCM(length (4) | content | zeros)`, with its
header and the caller's context as associated data.
"""

import os
import struct

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESSIV
from cryptography.hazmat.primitives.hashes import SHA256, Hash
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from privmem.errors import DamagedRecord

KEY_BYTES = 32
_VERSION = b"\x01"
_HEADER_END = 5
_NONCE_END = 17
_HEADER, _NONCE, _CIPHERTEXT = slice(_HEADER_END), slice(_HEADER_END, _NONCE_END), slice(_NONCE_END, None)
_LENGTH = struct.Struct(">I")
_LENGTH_BYTES = _LENGTH.size
_TAG_BYTES = 16
_SMALLEST_PADDING_STEP = 64


def random_bytes(count: int = KEY_BYTES) -> bytes:
    return os.urandom(count)


def derive(secret: bytes, purpose: str) -> bytes:
    """A key for one purpose, from which nothing can be learned about the secret or its other keys."""
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=f"privmem 1 {purpose}".encode()).derive(secret)


def digest(secret: bytes) -> bytes:
    """Only for a random secret, which is too long to be found by guessing."""
    hashed = Hash(SHA256())
    hashed.update(secret)
    return hashed.finalize()


class Mac:
    """HMAC-SHA-256 under one key. Unlike `hmac.digest` it keeps the GIL, whose hand-over costs more than the work."""

    def __init__(self, secret: bytes) -> None:
        self._keyed = HMAC(secret, SHA256())

    def of(self, message: bytes) -> bytes:
        mac = self._keyed.copy()
        mac.update(message)
        return mac.finalize()


def envelope_bytes(content_bytes: int) -> int:
    size = _LENGTH_BYTES + content_bytes
    return _NONCE_END + size + _padding(size) + _TAG_BYTES


def _padding(size: int) -> int:
    # The step grows with the size, so a length shows only its first few bits and costs an eighth at most.
    return -size % max(_SMALLEST_PADDING_STEP, 1 << size.bit_length() >> 4)


class Key:
    """Seals and opens envelopes. `context` says where an envelope belongs, and it opens nowhere else."""

    __slots__ = ("_cipher", "_header")

    def __init__(self, secret: bytes, key_id: bytes | None = None) -> None:
        self._cipher = AESGCM(secret)
        self._header = _VERSION + (key_id or Mac(secret).of(b"key id")[: _HEADER_END - 1])

    def seal(self, content: bytes, context: bytes) -> bytes:
        padded = _LENGTH.pack(len(content)) + content + bytes(_padding(_LENGTH_BYTES + len(content)))
        nonce = os.urandom(_NONCE_END - _HEADER_END)
        return self._header + nonce + self._cipher.encrypt(nonce, padded, self._header + context)

    def open(self, envelope: bytes, context: bytes) -> bytes:
        """Every bad envelope raises the same `DamagedRecord`, whatever is wrong with it."""
        try:
            if envelope[_HEADER] != self._header:
                raise InvalidTag
            padded = self._cipher.decrypt(envelope[_NONCE], envelope[_CIPHERTEXT], self._header + context)
        except (InvalidTag, ValueError, TypeError):
            raise DamagedRecord from None
        return padded[_LENGTH_BYTES : _LENGTH_BYTES + _LENGTH.unpack_from(padded)[0]]


def new_data_key() -> bytes:
    """A random secret followed by its random id, ready to be wrapped."""
    return os.urandom(KEY_BYTES + _HEADER_END - 1)


def data_key(material: bytes) -> Key:
    return Key(material[:KEY_BYTES], material[KEY_BYTES:])


def seal_repeatably(secret: bytes, content: bytes, context: bytes) -> bytes:
    """AES-SIV: equal inputs give equal outputs, so that a job can count repeats that it cannot read."""
    return AESSIV(secret).encrypt(content, [context])


def open_repeatable(secret: bytes, sealed: bytes, context: bytes) -> bytes:
    try:
        return AESSIV(secret).decrypt(sealed, [context])
    except InvalidTag:
        raise DamagedRecord from None
