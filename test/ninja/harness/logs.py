"""Independent readers of `.ninja_log` and `.ninja_deps`, and the hash of old build logs."""

import struct

DEPS_HEADER = b"# ninjadeps\n\x04\0\0\0"
DEPS_FLAG = 1 << 31


def summarise_build_log(data):
    """The header, the number of lines, and each output's latest command hash.

    The lines by which Ukemi marks a command as unfinished are left out.
    """
    header, *lines = data.decode(errors="backslashreplace").splitlines() or [""]
    rows = [row for line in lines if (row := line.split("\t"))[2::2] != ["0", "0"]]
    return header, len(rows), sorted({row[3]: row[4] for row in rows if len(row) == 5}.items())


def summarise_deps_log(data):
    """Each output's latest inputs, or the bytes themselves if they are not a sound log."""
    if not data.startswith(DEPS_HEADER):
        return data
    paths, inputs, offset = [], {}, len(DEPS_HEADER)
    try:
        while offset < len(data):
            (head,) = struct.unpack_from("<I", data, offset)
            size = head & ~DEPS_FLAG
            if head & DEPS_FLAG:
                output, _, _, *ids = struct.unpack_from(f"<{size // 4}I", data, offset + 4)
                inputs[paths[output]] = [paths[index] for index in ids]
            else:
                path, check = struct.unpack_from(f"<{size - 4}si", data, offset + 4)
                if ~check != len(paths):
                    return data
                paths.append(path.rstrip(b"\0").decode(errors="backslashreplace"))
            offset += 4 + size
    except (struct.error, IndexError, ValueError):
        return data
    return sorted(inputs.items())


def old_hash(command):
    """MurmurHash64A, as build logs of versions 5 and 6 hold it."""
    data, factor, mask = command.encode(), 0xC6A4A7935BD1E995, (1 << 64) - 1

    def fold(value):
        return value ^ value >> 47

    state = 0xDECAFBADDECAFBAD ^ len(data) * factor & mask
    for offset in range(0, len(data), 8):
        chunk = data[offset : offset + 8]
        word = int.from_bytes(chunk, "little")
        if len(chunk) == 8:
            word = fold(word * factor & mask) * factor & mask
        state = (state ^ word) * factor & mask
    return f"{fold(fold(state) * factor & mask):x}"
