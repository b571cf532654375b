"""Exact equilibria."""

import json
from typing import Literal

from ._files import Path
from ._game import Game, as_game
from ._progress import shown
from ._results import Solution, build


def solve(
    game: Game | Path, *, method: str = "auto", equilibria: Literal["one", "all"] = "one"
) -> Solution:
    """Solves a small game exactly, in fractions.

    >>> solve(Game.from_matrix([[3, -1], [-2, 1]])).value
    Fraction(1, 7)

    Args:
        method: "backward-induction", "sequence-form", "normal-form", or the first that suits.
        equilibria: "all" also lists every extreme equilibrium, or with more than two players every
            pure one.
    """
    with shown("Solving") as show:
        options = {"method": method, "equilibria": equilibria, "progress": show}
        one, every = json.loads(as_game(game)._inner.solve(options))
    return build(Solution, (one or {}) | {"equilibria": every})
