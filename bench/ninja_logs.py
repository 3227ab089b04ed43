"""Writes the two logs as ninja 1.13 would have, for edges that were not really run."""

import struct
from collections.abc import Sequence
from typing import BinaryIO

MASK = (1 << 64) - 1
SEED = 0xBDD89AA982704029
K0, K1, K2 = 0x2D358DCCAA6C78A5, 0x8BB84B93962EACC9, 0x4B33A62ED433D4A3


def _mix(x: int, y: int) -> int:
    product = x * y
    return product & MASK ^ product >> 64


def long_command_hash(command: bytes) -> int:
    """The first version of rapidhash, for more than 48 bytes only."""
    size = len(command)
    if size <= 48:
        raise ValueError("the command is too short")
    whole = size - size % 48
    x = y = z = SEED ^ _mix(SEED ^ K0, K1) ^ size
    for a, b, c, d, e, f in struct.iter_unpack("<6Q", command[:whole]):
        x, y, z = _mix(a ^ K0, b ^ x), _mix(c ^ K1, d ^ y), _mix(e ^ K2, f ^ z)
    state = x ^ y ^ z
    for offset, key in ((whole, K1), (whole + 16, 0)):
        if size - offset > 16:
            a, b = struct.unpack_from("<2Q", command, offset)
            state = _mix(a ^ K2, b ^ state ^ key)
    a, b = struct.unpack_from("<2Q", command, size - 16)
    product = (a ^ K1) * (b ^ state)
    return _mix(product & MASK ^ K0 ^ size, product >> 64 ^ K1)


class LogWriter:
    def __init__(self, build_log: BinaryIO, deps_log: BinaryIO) -> None:
        self._build_log = build_log
        self._deps_log = deps_log
        self._ids: dict[str, int] = {}
        self._clock = 0
        build_log.write(b"# ninja log v7\n")
        deps_log.write(b"# ninjadeps\n" + struct.pack("<I", 4))

    def record(self, output: str, mtime: int, command: str, inputs: Sequence[str]) -> None:
        start, self._clock = self._clock, self._clock + 3
        digest = long_command_hash(command.encode())
        self._build_log.write(f"{start}\t{self._clock}\t{mtime}\t{output}\t{digest:x}\n".encode())
        body = struct.pack(f"<IQ{len(inputs)}I", self._id(output), mtime, *map(self._id, inputs))
        self._deps_log.write(struct.pack("<I", 1 << 31 | len(body)) + body)

    def _id(self, path: str) -> int:
        if path not in self._ids:
            name = path.encode()
            body = name + bytes(-len(name) % 4) + struct.pack("<i", ~len(self._ids))
            self._deps_log.write(struct.pack("<I", len(body)) + body)
            self._ids[path] = len(self._ids)
        return self._ids[path]
