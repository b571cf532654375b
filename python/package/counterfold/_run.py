"""Training."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal

from . import _core
from ._files import Path, existing, version
from ._game import Game, as_game
from ._progress import shown
from ._results import Outcome, Point, build, read
from ._rule import Adapter, Rule
from ._strategy import Strategy, stored_game
from ._tables import Table


def _seconds(duration: float | str | timedelta | None) -> float | str | None:
    return duration.total_seconds() if isinstance(duration, timedelta) else duration


class Run:
    """A game in training, on whichever engine suits it.

    >>> run = Run(Game("leduc"), algorithm="dcfr")
    >>> run.train(iterations=1000).exploitability < 1e-3
    True

    Args:
        algorithm: "cfr", "cfr+", "linear", "dcfr", "dcfr+", "pcfr+", "pdcfr+", "mccfr",
            "mccfr-outcome" or "cfr-br". By default it is "dcfr+" on the poker engine, "cfr-br" with
            `buckets`, and else "cfr+".
        rule: A regret rule of your own, in place of `algorithm`: a function of one `Update`.
        alpha, beta, gamma: The exponents, for an algorithm that has them.
        updates: Whether the players update in turn, or against the same profile.
        seed: Settles the sampling of MCCFR, and the clustering of `buckets`.
        precision: The numbers in the poker engine's tables. "i16" takes half the memory.
        buckets: Trains two-card poker approximately, with this many kinds of hand on a street.
        lock: A strategy file that fixes play at some information sets.
        threads: By default, one for each core. No result depends on it.
        memory: The most to take, in bytes or as in "8G". By default, what is available.
        scratch: A folder for those of the poker engine's tables that do not fit in `memory`.
        device: "cuda" runs the poker engine on a GPU, in a build with that feature.
    """

    def __init__(
        self,
        game: Game | Path,
        algorithm: str | None = None,
        *,
        rule: Rule | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        gamma: float | None = None,
        updates: Literal["alternating", "simultaneous"] = "alternating",
        seed: int = 0,
        precision: Literal["f32", "i16"] = "f32",
        buckets: int | None = None,
        lock: Path | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
        scratch: Path | None = None,
        device: Literal["cpu", "cuda"] = "cpu",
    ) -> None:
        options: dict[str, object] = {
            "algorithm": algorithm,
            "rule": None if rule is None else Adapter(rule),
            "alpha": alpha,
            "beta": beta,
            "gamma": gamma,
            "updates": updates,
            "seed": seed,
            "precision": precision,
            "buckets": buckets,
            "lock": lock,
            "threads": threads,
            "memory": memory,
            "scratch": scratch,
            "device": device,
        }
        self._game = as_game(game)
        with shown("Setting up") as show:
            self._inner = _core.Run.start(self._game._inner, options | {"progress": show})
        self._inputs = self._game._inputs + existing(lock)
        self._own_files: set[object] = set()

    @classmethod
    def resume(
        cls,
        path: Path,
        game: Game | Path | None = None,
        *,
        rule: Rule | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
        scratch: Path | None = None,
        device: Literal["cpu", "cuda"] = "cpu",
    ) -> Run:
        """Goes on from a checkpoint, exactly as the unbroken run would have.

        A checkpoint holds neither a `game` from OpenSpiel nor a `rule`, so give those again.
        """
        given, resumed = None if game is None else as_game(game), version(path)
        options: dict[str, object] = {
            "path": path,
            "rule": None if rule is None else Adapter(rule),
            "threads": threads,
            "memory": memory,
            "scratch": scratch,
            "device": device,
        }
        run = cls.__new__(cls)
        with shown("Loading") as show:
            options["progress"] = show
            run._inner = _core.Run.resume(given._inner if given else None, options)
        run._game = given or stored_game(run._inner)
        run._inputs, run._own_files = run._game._inputs, {resumed}
        return run

    @property
    def game(self) -> Game:
        """The game being trained."""
        return self._game

    @property
    def algorithm(self) -> str:
        """The name of the algorithm, or "custom" for a rule of your own."""
        return self._inner.algorithm()

    @property
    def iterations(self) -> int:
        """The iterations done, those before a checkpoint included."""
        return self._inner.iterations()

    @property
    def history(self) -> list[Point]:
        """The measurements of the average strategy so far, thinned to about 1% apart."""
        return [build(Point, point) for point in json.loads(self._inner.history())]

    def train(
        self,
        iterations: float | None = None,
        *,
        target: float | str | None = None,
        time: float | str | timedelta | None = None,
        eval_every: int | None = None,
        out: Path | None = None,
        checkpoint_every: float | str | timedelta | None = None,
        log: Path | None = None,
        force: bool = False,
        progress: bool | None = None,
    ) -> Outcome:
        """Trains until the first of `iterations`, `target` and `time` is met.

        With none of them it stops at the game's default target, after a million more iterations,
        or after ten minutes. Ctrl-C stops it between iterations, saves to any `out`, and raises
        `KeyboardInterrupt`. The run can then go on.

        Args:
            iterations: In total, counting those already done.
            target: An exploitability in payoff units, or in poker as in "1mbb" or "0.25%".
            time: In seconds, or as in "10m".
            eval_every: The iterations between measurements. By default they cost little.
            out: A checkpoint, which is saved at the end and at each `checkpoint_every` (default
                five minutes).
            log: A CSV file for the measurements.
            force: Lets `out` and `log` replace files that are not this run's own.
            progress: Whether to show it. By default it shows in a terminal and in a notebook.
        """
        options: dict[str, object] = {
            "iterations": iterations,
            "target": target,
            "time": _seconds(time),
            "eval_every": eval_every,
            "out": out,
            "checkpoint_every": _seconds(checkpoint_every),
            "log": log,
        }
        with self._saving(out, force) as policy, shown("Training", progress, "iterations") as show:
            return read(Outcome, self._inner.train(options | policy | {"progress": show}))

    def save(self, path: Path, *, force: bool = False) -> str:
        """Writes a checkpoint, which the command line reads too, and gives the tables' digest.

        Without `force`, it replaces only a file that this run has saved or was resumed from.
        """
        with self._saving(path, force) as policy, shown("Saving") as show:
            return self._inner.save(policy | {"path": path, "progress": show})

    @contextmanager
    def _saving(self, path: Path | None, force: bool) -> Iterator[dict[str, object]]:
        before = version(path)
        is_own = before is not None and before in self._own_files
        try:
            yield {"force": force, "is_own": is_own, "inputs": self._inputs}
        finally:
            if (after := version(path)) != before:
                self._own_files.discard(before)
                self._own_files.add(after)

    def strategy(self, current: bool = False, *, resolve: str | int | None = None) -> Strategy:
        """A copy of the average strategy, or with `current` of the last iterate.

        In heads-up poker, `resolve` names a street from which it plays a safe re-solve.
        """
        with shown("Copying") as show:
            core = self._inner.strategy({"current": current, "resolve": resolve, "progress": show})
        return Strategy._of(core, self._game, self._inputs)

    def regrets(self) -> Table:
        """A copy of the cumulative regrets, after any discounts. The poker engine has none to give."""
        with shown("Copying") as show:
            return Table(self._inner.regrets({"progress": show}))

    def __repr__(self) -> str:
        return f"<Run: {self._game}>"
