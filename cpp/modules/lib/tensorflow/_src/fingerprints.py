"""The hashes by which TensorFlow puts strings into buckets: FarmHash's, and MurmurHash 2."""

from __future__ import annotations

_ALL = 2**64 - 1
_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F


def _rotated(value: int, bits: int) -> int:
    value &= _ALL
    return (value >> bits | value << (64 - bits)) & _ALL


def _stirred(value: int) -> int:
    value &= _ALL
    return value ^ value >> 47


def _mixed(u: int, v: int, factor: int) -> int:
    return _stirred((v ^ _stirred((u ^ v) * factor)) * factor) * factor & _ALL


def _word(data: bytes, at: int, size: int = 8) -> int:
    return int.from_bytes(data[at:][:size], "little")


def _absorbed(data: bytes, a: int, b: int) -> tuple[int, int]:
    w, x, y, z = [_word(data, at) for at in range(0, 32, 8)]
    total = a + w + x + y
    return (total + z) & _ALL, (_rotated(b + a + w + z, 21) + _rotated(total, 44) + a + w) & _ALL


def _of_long(data: bytes) -> int:
    y = 81 * _K1 + 113
    x, z = 81 * _K2 + _word(data, 0), _stirred(y * _K2 + 113) * _K2
    v = w = 0, 0
    blocks = [data[at : at + 64] for at in range(0, len(data) - 64, 64)]
    for index, block in enumerate([*blocks, data[-64:]]):
        factor, weight = _K1, 1
        if index == len(blocks):
            factor, weight = _K1 + (z & 0xFF) * 2, 9
            w = w[0] + (len(data) - 1) % 64, w[1]
            v = v[0] + w[0], v[1]
            w = w[0] + v[0], w[1]
        x = _rotated(x + y + v[0] + _word(block, 8), 37) * factor ^ w[1] * weight
        y = _rotated(y + v[1] + _word(block, 48), 42) * factor + v[0] * weight + _word(block, 40)
        z = _rotated(z + w[0], 33) * factor
        v, w = (
            _absorbed(block, v[1] * factor, x + w[0]),
            _absorbed(block[32:], z + w[1], y + _word(block, 16)),
        )
        x, z = z, x
    return _mixed(
        _mixed(v[0], w[0], factor) + _stirred(y) * _K0 + z, _mixed(v[1], w[1], factor) + x, factor
    )


def fingerprint(data: bytes) -> int:
    size = len(data)
    factor = _K2 + size * 2
    if size < 4:
        if not size:
            return _K2
        return (
            _stirred((data[0] + data[size // 2] * 256) * _K2 ^ (size + data[-1] * 4) * _K0) * _K2
            & _ALL
        )
    if size < 8:
        return _mixed(size + _word(data, 0, 4) * 8, _word(data, -4), factor)
    if size <= 16:
        a, b = _word(data, 0) + _K2, _word(data, -8)
        return _mixed(_rotated(b, 37) * factor + a, (_rotated(a, 25) + b) * factor, factor)
    if size > 64:
        return _of_long(data)
    a, b, c = (
        _word(data, 0) * (_K1 if size <= 32 else _K2),
        _word(data, 8),
        _word(data, -8) * factor,
    )
    y = _rotated(a + b, 43) + _rotated(c, 30) + _word(data, -16) * _K2
    z = _mixed(y, a + _rotated(b + _K2, 18) + c, factor)
    if size <= 32:
        return z
    e, f, g = _word(data, 16) * factor, _word(data, 24), (y + _word(data, -32)) * factor
    h = (z + _word(data, -24)) * factor
    return _mixed(_rotated(e + f, 43) + _rotated(g, 30) + h, e + _rotated(f + a, 18) + g, factor)


def murmur(data: bytes) -> int:
    factor = 0xC6A4A7935BD1E995
    state, whole = 0xDECAFCAFFE ^ len(data) * factor, len(data) // 8 * 8
    for at in range(0, whole, 8):
        state = (state ^ _stirred(_word(data, at) * factor) * factor) * factor & _ALL
    if whole < len(data):
        state = (state ^ _word(data, whole)) * factor
    return _stirred(_stirred(state) * factor)
