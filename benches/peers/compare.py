"""Times counterfold beside OpenSpiel, LiteEFG, NoRegret and the `cfr` crate, all on one thread.

    cargo build --release
    python3 benches/peers/compare.py [iteration] [target]

The peers are installed from PyPI and crates.io into a folder outside the repository.
NoRegret needs Python 3.12 or later.
Every doubt goes to the peers: they are charged for their iterations alone, up to the last
check that missed the target, while counterfold is charged for its whole process.
Ratios are of processor time, so that a busy machine distorts them less.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PACKAGES = ["open_spiel==2.0.2", "LiteEFG==1.0.0"]
# It needs an older OpenSpiel, and so an environment of its own.
NOREGRET = "noregret==0.0.0.dev17"
DRIVER_MANIFEST = """\
[package]
name = "cfr_driver"
edition = "2024"

[[bin]]
name = "cfr_driver"
path = {path}

[dependencies]
cfr = {{ version = "=0.6.2", default-features = false }}
"""

GOOFSPIEL = "goofspiel(imp_info=True,num_cards=5,points_order=descending)"
# Our arguments for each game, and OpenSpiel's name for it.
GAMES = {
    "leduc": "leduc_poker",
    "goofspiel -p cards=5": f"turn_based_simultaneous_game(game={GOOFSPIEL})",
    "liars-dice": "liars_dice",
}
ALGORITHMS = ["dcfr", "dcfr+", "pcfr+"]
TO_TARGET = ["noregret dcfr", "noregret cfr+", "liteefg dcfr", "liteefg pcfr+", "liteefg cfr+"]
TO_TARGET += ["openspiel cfr+", "cfr dcfr"]
TARGET = 1e-4
REPEATS = 5


def output(command: list[str | Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def children_seconds() -> float:
    """The processor time of the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Ours:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary = binary
        self.checkpoint = folder / "run.cfr"

    def train(self, game: str, options: str) -> dict[str, Any]:
        """The fastest of some runs of `train`, with the process's `seconds` and `wall` added."""
        command: list[str | Path] = [self.binary, "train", *f"{game} {options}".split()]
        command += ["--threads", "1", "--json", "--out", self.checkpoint]
        runs = []
        for _ in range(REPEATS):
            self.checkpoint.unlink(missing_ok=True)
            start, used = time.perf_counter(), children_seconds()
            done = subprocess.run(command, check=True, capture_output=True)
            times = {"wall": time.perf_counter() - start, "seconds": children_seconds() - used}
            runs.append(json.loads(done.stdout) | times)
        return min(runs, key=lambda run: run["seconds"])


def install(venv: Path, packages: list[str]) -> Path:
    """The interpreter of an environment that has these packages."""
    python = venv / "bin" / "python"
    if not python.exists():
        output([sys.executable, "-m", "venv", venv])
    output([python, "-m", "pip", "install", "--quiet", *packages])
    return python


class Peers:
    def __init__(self, folder: Path, venv: Path) -> None:
        self.folder = folder
        self.python = install(venv, PACKAGES)
        self.noregret = install(folder / "noregret", [NOREGRET])
        manifest = folder / "Cargo.toml"
        manifest.write_text(DRIVER_MANIFEST.format(path=json.dumps(str(HERE / "cfr_driver.rs"))))
        build: list[str | Path] = ["cargo", "build", "--quiet", "--release"]
        output([*build, "--manifest-path", manifest, "--target-dir", folder / "target"])

    def ask(self, task: str, game: str, *arguments: object) -> Any:
        """Runs a task of worker.py. LiteEFG caches games in the home folder, so that moves."""
        python = self.noregret if arguments[0] == "noregret" else self.python
        command = map(str, [python, HERE / "worker.py", task, GAMES[game], *arguments])
        environment = os.environ | {"HOME": str(self.folder), "OMP_NUM_THREADS": "1"}
        done = subprocess.run([*command], check=True, stdout=subprocess.PIPE, env=environment)
        return json.loads(done.stdout.splitlines()[-1])

    def crate(self, game: str, algorithm: str, iterations: int) -> tuple[float, float]:
        """The crate's seconds and exploitability."""
        tree = self.folder / f"{game.split()[0]}.tree"
        if not tree.exists():
            self.ask("write-tree", game, tree)
        driver = self.folder / "target" / "release" / "cfr_driver"
        used = children_seconds()
        seconds, exploitability = output([driver, tree, algorithm, str(iterations)]).split()
        return min(float(seconds), children_seconds() - used), float(exploitability)

    def crate_to_target(self, game: str, cap: float) -> tuple[float, bool]:
        """The crate cannot go on from a finished solve, so each check starts afresh."""
        iterations, missed = 100, 0.0
        while missed < cap:
            seconds, exploitability = self.crate(game, "dcfr", iterations)
            if exploitability <= TARGET:
                return missed, True
            missed = seconds
            iterations = int(iterations * min(2.0, 1.1 * cap / seconds))
        return missed, False


def compare_iterations(ours: Ours, peers: Peers) -> None:
    print("A CFR+ iteration, in microseconds")
    for game in GAMES:
        lines = [f"--algorithm cfr+ --iterations {n} --eval-every {n}" for n in [1, 2001]]
        short, long = (ours.train(game, line)["seconds"] for line in lines)
        own = (long - short) / 2000
        print(f"  {game}\n    {'counterfold':<20}{own * 1e6:>12.1f}")
        names = ["openspiel", "liteefg", "noregret"]
        theirs = {name: peers.ask("iteration", game, name) for name in names}
        theirs["cfr crate"] = min(peers.crate(game, "cfr+", 30)[0] for _ in range(REPEATS)) / 30
        for name, seconds in theirs.items():
            print(f"    {name:<20}{seconds * 1e6:>12.1f}{seconds / own:>10.0f}x", flush=True)


def compare_targets(ours: Ours, peers: Peers, cap: float) -> None:
    print(f"Seconds to an exploitability of {TARGET}; `>` marks a run stopped short of it")
    for game in ["leduc", "liars-dice"]:
        options = {name: f"--algorithm {name} --target {TARGET}" for name in ALGORITHMS}
        runs = {name: ours.train(game, line) for name, line in options.items()}
        own, best = min((run["seconds"], name) for name, run in runs.items())
        wall = f"  ({runs[best]['wall']:.4f} by the clock)"
        print(f"  {game}\n    {'counterfold ' + best:<20}{own:>12.4f}{wall}")
        # A peer is stopped once another is known to be faster.
        limit = cap
        for name in TO_TARGET:
            if name == "cfr dcfr":
                seconds, reached = peers.crate_to_target(game, limit)
            else:
                seconds, reached = peers.ask("target", game, *name.split(), TARGET, limit)
            limit = min(limit, seconds) if reached else limit
            mark = "" if reached else ">"
            figure, ratio = f"{mark}{seconds:.2f}", f"{mark}{seconds / own:.0f}x"
            print(f"    {name:<20}{figure:>12}{ratio:>11}", flush=True)


def main() -> None:
    parts = ["iteration", "target"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--binary", type=Path, default=HERE / "../../target/release/counterfold")
    parser.add_argument("--folder", type=Path, help="where to keep the peers between runs")
    parser.add_argument("--venv", type=Path, help="by default, one in that folder")
    parser.add_argument("--cap", type=float, default=60, help="a peer's seconds to the target")
    options = parser.parse_args()
    chosen = options.parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"no part is called {unknown.pop()}; choose from {', '.join(parts)}")
    if sys.version_info < (3, 12):
        parser.error("NoRegret needs Python 3.12 or later; run this script with that")
    if not options.binary.exists():
        parser.error("the binary is missing; run `cargo build --release` first")

    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        ours = Ours(options.binary, folder)
        peers = Peers(folder, options.venv or folder / "venv")
        if "iteration" in chosen:
            compare_iterations(ours, peers)
        if "target" in chosen:
            compare_targets(ours, peers, options.cap)


if __name__ == "__main__":
    main()
