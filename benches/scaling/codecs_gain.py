"""Measures what LZ4 and zstd gain on the tables of a checkpoint.

    pip install lz4 zstandard
    python benches/scaling/codecs_gain.py run.cfr

It reads the format of docs/checkpoints.md, and samples a dozen chunks.
"""

import struct
import sys
import time
from collections.abc import Callable, Iterator
from typing import BinaryIO

import lz4.block
import zstandard

BLOCK_BYTES = 1 << 17
SAMPLED_CHUNKS = 12

Coder = Callable[[bytes], bytes]


def blocks_of(stored: bytes, plain_bytes: int, codec: int) -> Iterator[bytes]:
    place = 0
    for start in range(0, plain_bytes, BLOCK_BYTES):
        size = min(BLOCK_BYTES, plain_bytes - start)
        if codec == 0:
            yield stored[start : start + size]
        else:
            (length,) = struct.unpack_from("<I", stored, place)
            place += 8 + length
            yield lz4.block.decompress(stored[place - length : place], uncompressed_size=size)


def sample(file: BinaryIO) -> Iterator[bytes]:
    header_bytes, chunks = struct.unpack("<QQ", file.read(36)[20:])
    for chunk in range(1, chunks, max(1, chunks // SAMPLED_CHUNKS)):
        file.seek(52 + header_bytes + 40 * chunk)
        offset, stored_bytes, plain_bytes, _, codec = struct.unpack("<QQQQH", file.read(34))
        file.seek(offset)
        yield from blocks_of(file.read(stored_bytes), plain_bytes, codec)


def timed(coder: Coder, blocks: list[bytes]) -> tuple[list[bytes], float]:
    start = time.process_time()
    coded = [coder(block) for block in blocks]
    return coded, time.process_time() - start


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        blocks = list(sample(file))
    megabytes = sum(map(len, blocks)) / 1e6
    codecs: dict[str, tuple[Coder, Coder]] = {"lz4": (lz4.block.compress, lz4.block.decompress)}
    for level in (1, 3):
        compressor = zstandard.ZstdCompressor(level=level)
        codecs[f"zstd -{level}"] = (compressor.compress, zstandard.ZstdDecompressor().decompress)
    for name, (compress, decompress) in codecs.items():
        packed, packing = timed(compress, blocks)
        _, unpacking = timed(decompress, packed)
        ratio = megabytes * 1e6 / sum(map(len, packed))
        rates = f"{megabytes / packing:.0f} MB/s in, {megabytes / unpacking:.0f} MB/s out"
        print(f"{name:8} {ratio:.2f}x  {rates}")


if __name__ == "__main__":
    main()
