"""Several algorithms and seeds on one game."""

import copy
import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

from . import _core
from ._errors import InputError
from ._files import Path
from ._game import Game, as_game
from ._progress import Show, shown
from ._results import Curve, build
from ._rule import Rule
from ._run import Run

# An algorithm's name, a rule, or keywords for `Run`.
Method: TypeAlias = str | Rule | Mapping[str, Any]
Axis: TypeAlias = Literal["iterations", "seconds", "nodes"]


class Comparison:
    """How some runs on one game converged. A notebook shows it as a plot.

    Attributes:
        runs: Each has `algorithm`, `seed` and `points`.
    """

    def __init__(self, core: _core.Comparison, game: Game) -> None:
        self._inner, self._game = core, game
        self.runs = [build(Curve, run) for run in json.loads(core.json())["runs"]]

    def save(self, path: Path, *, against: Axis = "iterations", force: bool = False) -> None:
        """Writes every measurement as .csv, or a plot with bands over the seeds as .svg."""
        inputs = self._game._inputs
        self._inner.save({"path": path, "against": against, "force": force, "inputs": inputs})

    def _repr_svg_(self) -> str:
        return self._inner.plot({})

    def __repr__(self) -> str:
        last = ((run.algorithm, run.points[-1].exploitability) for run in self.runs)
        return f"<Comparison on {self._game}: {', '.join(f'{n} {e:.3g}' for n, e in last)}>"


def _named(algorithms: Iterable[Method] | Mapping[str, Method]) -> dict[str, Method]:
    if isinstance(algorithms, Mapping):
        return {str(name): method for name, method in algorithms.items()}
    methods = algorithms.split(",") if isinstance(algorithms, str) else list(algorithms)
    named = {_name(method): method for method in methods}
    if len(named) < len(methods):
        raise InputError("two of `algorithms` have one name; name them in a dictionary")
    return named


def _name(method: Method) -> str:
    if isinstance(method, Mapping):
        return " ".join(v if k == "algorithm" else f"{k}={v}" for k, v in method.items())
    if isinstance(method, str):
        return method.strip()
    return str(getattr(method, "__name__", type(method).__name__))


def _keywords(method: Method) -> dict[str, Any]:
    if isinstance(method, Mapping):
        keywords = dict(method)
    else:
        keywords = {"algorithm": method.strip()} if isinstance(method, str) else {"rule": method}
    # A rule may keep state, which must not pass from one run to the next.
    return copy.deepcopy(keywords)


def _untimed(show: Show) -> Show:
    """Leaves out the time left, which is only that until the next measurement."""
    return lambda status: show({**status, "seconds_left": None})


def compare(
    game: Game | Path,
    algorithms: Iterable[Method] | Mapping[str, Method],
    *,
    iterations: float = 1000,
    seeds: Iterable[int] = (0,),
    current: bool = False,
    progress: bool | None = None,
    **options: Any,
) -> Comparison:
    """Trains each algorithm once with each seed, and measures all at the same iterations.

    >>> found = compare("kuhn", ["cfr", "cfr+"], iterations=100)
    >>> [round(run.points[-1].exploitability, 4) for run in found.runs]
    [0.0082, 0.0012]

    Args:
        algorithms: Each is a name, a rule of your own, or a dictionary of keywords for `Run`.
            Put them in a dictionary to choose their labels.
        current: Measures the last iterate, not the average strategy.
        **options: Keywords for every `Run`.
    """
    if not isinstance(algorithms, Iterable) or not isinstance(seeds, Iterable):
        raise InputError("`algorithms` and `seeds` must be lists, as in ['cfr+'] and range(5)")
    game, methods, seeds = as_game(game), _named(algorithms), list(seeds)
    if not methods or not seeds:
        raise InputError("a comparison needs one of `algorithms` and one of `seeds`, or more")
    if any("seed" in given for given in (options, *map(_keywords, methods.values()))):
        raise InputError("a comparison takes `seeds`, as in range(5), not `seed`")

    def start(method: Method, seed: int) -> Run:
        return Run(game, seed=seed, **(options | _keywords(method)))

    # A mistake in the last method should not cost the runs before it.
    for method in list(methods.values())[1:]:
        start(method, seeds[0])
    core = _core.Comparison.start(str(game), {"current": current})
    for name, method in methods.items():
        for seed in seeds:
            with shown(f"{name}, seed {seed}", progress, "iterations") as show:
                plan = {"iterations": iterations, "progress": _untimed(show)}
                core.add(name, start(method, seed)._inner, plan)
    return Comparison(core, game)
