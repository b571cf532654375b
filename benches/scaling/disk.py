"""Times a run on disk beside the same run in memory and the disk's own streaming rate (Linux).

    python benches/scaling/disk.py target/release/counterfold run.cfr DIR 512M [ITERATIONS]

It resumes a checkpoint, since young tables compress far better than they will later.
Rates are in bytes of tables: an iteration reads three halves of them and writes them once.
"""

import json
import mmap
import os
import struct
import subprocess
import sys
import tempfile
import time
from typing import Any

TRANSFER_BYTES = 4 << 20
PROBE_BYTES = 512 << 20


def disk_rate(folder: str) -> float:
    """Bytes a second of large direct transfers, three read for each two written."""
    buffer = mmap.mmap(-1, TRANSFER_BYTES)
    buffer.write(os.urandom(TRANSFER_BYTES))
    with tempfile.NamedTemporaryFile(dir=folder) as file:
        descriptor = os.open(file.name, os.O_RDWR | os.O_DIRECT)
        seconds = []
        # The first pass only allocates the file.
        for transfer in (os.pwritev, os.pwritev, os.preadv):
            start = time.perf_counter()
            for offset in range(0, PROBE_BYTES, TRANSFER_BYTES):
                transfer(descriptor, [buffer], offset)
            seconds.append(time.perf_counter() - start)
        os.close(descriptor)
    return 5 * PROBE_BYTES / (2 * seconds[1] + 3 * seconds[2])


def run(command: list[str]) -> tuple[dict[str, Any], float]:
    """The JSON result, and the peak memory in MiB."""
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        document = json.load(process.stdout)
        return document, os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def bytes_an_entry(checkpoint: str) -> int:
    """What an iteration moves: five numbers, whose width the first index entry gives."""
    with open(checkpoint, "rb") as file:
        (header_bytes,) = struct.unpack("<Q", file.read(28)[20:])
        file.seek(52 + header_bytes + 34)
        return 5 * struct.unpack("<H", file.read(2))[0] // 8


def main() -> None:
    binary, checkpoint, folder, memory, *rest = sys.argv[1:]
    iterations = int(rest[0]) if rest else 3
    size, _ = run([binary, "info", checkpoint])
    end = str(size["iterations"] + iterations)
    command = [binary, "resume", checkpoint, "--iterations", end, "--no-save"]
    rate = disk_rate(folder)
    results = {
        "memory": run(command),
        "disk": run([*command, "--memory", memory, "--scratch", folder]),
    }
    moved = size["entries"] * bytes_an_entry(checkpoint)
    print(f"the disk streams {rate / 1e6:.0f} MB/s: {moved / rate:.2f} s an iteration")
    for name, (result, peak) in results.items():
        each = result["train_seconds"] / iterations
        speed = f"{each:.2f} s an iteration, {moved / each / 1e6:.0f} MB/s"
        print(f"{name:6} {speed}, peak {peak:.0f} MiB, digest {result['digest']}")


if __name__ == "__main__":
    main()
