"""Checksums and random numbers in 32 and 64 bits: shifts, masks and bytes."""

import sys

N = 30
MASK = 0xFFFFFFFFFFFFFFFF


def crc_table():
    table = []
    for byte in range(256):
        for _ in range(8):
            byte = byte >> 1 ^ 0xEDB88320 if byte & 1 else byte >> 1
        table.append(byte)
    return table


def crc32(data, table):
    crc = 0xFFFFFFFF
    for byte in data:
        crc = table[(crc ^ byte) & 0xFF] ^ crc >> 8
    return crc ^ 0xFFFFFFFF


def fnv32(data):
    state = 0x811C9DC5
    for byte in data:
        state = (state ^ byte) * 0x01000193 & 0xFFFFFFFF
    return state


def fnv64(data):
    state = 0xCBF29CE484222325
    for byte in data:
        state = ((state ^ byte) * 0x100000001B3) & MASK
    return state


def murmur32(data):
    state = 0
    for at in range(0, len(data) - 3, 4):
        k = data[at] | data[at + 1] << 8 | data[at + 2] << 16 | data[at + 3] << 24
        k = (k * 0xCC9E2D51) & 0xFFFFFFFF
        k = (k << 15 | k >> 17) & 0xFFFFFFFF
        state ^= (k * 0x1B873593) & 0xFFFFFFFF
        state = ((state << 13 | state >> 19) * 5 + 0xE6546B64) & 0xFFFFFFFF
    return state


class Random:
    def __init__(self, seed):
        self.state = seed

    def next(self):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return self.state >> 33


def xorshift(state, count):
    total = 0
    for _ in range(count):
        state ^= (state << 13) & MASK
        state ^= state >> 7
        state ^= (state << 17) & MASK
        total += state % 10
    return total


def main(n):
    table = crc_table()
    checksum = 0
    for turn in range(n):
        random = Random(turn)
        data = bytes(random.next() & 0xFF for _ in range(25000))
        checksum ^= crc32(data, table) + fnv32(data) + fnv64(data) + murmur32(data) + xorshift(turn + 1, 15000)
    return checksum


if __name__ == "__main__":
    print(main(int(sys.argv[1]) if len(sys.argv) > 1 else N))
