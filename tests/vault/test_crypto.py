import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from hypothesis import example, given
from hypothesis import strategies as st

from privmem import DamagedRecord
from privmem.vault import crypto

SECRET = bytes(range(32))
KEY = crypto.Key(SECRET, b"k-id")


@given(st.binary(max_size=5000), st.binary(max_size=40))
def test_an_envelope_opens_only_with_its_key_and_context(content, context):
    envelope = KEY.seal(content, context)
    assert KEY.open(envelope, context) == content
    for key, other in ((KEY, context + b"x"), (crypto.Key(bytes(32), b"k-id"), context)):
        with pytest.raises(DamagedRecord):
            key.open(envelope, other)


def test_the_layout_is_the_documented_one():
    envelope = KEY.seal(b"tea", b"context")
    assert envelope[:5] == b"\x01k-id"
    assert AESGCM(SECRET).decrypt(envelope[5:17], envelope[17:], b"\x01k-idcontext") == b"\0\0\0\3tea" + bytes(57)


def test_padding_hides_small_differences_and_costs_little():
    assert len({len(KEY.seal(bytes(size), b"")) for size in range(2100, 2300)}) == 1
    assert all(len(KEY.seal(bytes(size), b"")) < size * 1.13 + 100 for size in range(0, 200_000, 997))


def test_every_changed_or_missing_byte_is_noticed():
    envelope = KEY.seal(b"tea", b"")
    for at in range(len(envelope)):
        for damaged in (envelope[:at], envelope[:at] + bytes([envelope[at] ^ 1]) + envelope[at + 1 :]):
            with pytest.raises(DamagedRecord):
                KEY.open(damaged, b"")


@given(st.binary() | st.binary().map(b"\x01k-id".__add__) | st.text() | st.integers())
@example(None)
def test_whatever_a_column_holds_gives_the_same_error(junk):
    with pytest.raises(DamagedRecord):
        KEY.open(junk, b"")
