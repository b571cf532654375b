"""Counterfactual regret minimization (CFR), for OpenSpiel's games, matrices and poker.

>>> import counterfold as cf
>>> run = cf.Run(cf.Game("kuhn"))
>>> run.train(target=1e-4).stopped
'target'
>>> round(run.strategy().evaluate().value[0], 3)
-0.056
>>> cf.solve(run.game).value
Fraction(-1, 18)

Players count from 0. Errors derive from `Error`, and bad input is also a `ValueError`.
"""

from ._compare import Comparison, compare
from ._core import __version__
from ._errors import Error, InputError, Note
from ._game import Game, games
from ._results import (
    Advice,
    Belief,
    Category,
    Choice,
    Combo,
    Curve,
    Equilibrium,
    Evaluation,
    Info,
    Loss,
    Matchup,
    Outcome,
    Point,
    Result,
    Runout,
    Score,
    Solution,
    StreetShare,
)
from ._rule import Rule, Update
from ._run import Run
from ._solve import solve
from ._strategy import Strategy
from ._tables import Infosets, Table

__all__ = [
    "Advice",
    "Belief",
    "Category",
    "Choice",
    "Combo",
    "Comparison",
    "Curve",
    "Equilibrium",
    "Error",
    "Evaluation",
    "Game",
    "Info",
    "Infosets",
    "InputError",
    "Loss",
    "Matchup",
    "Note",
    "Outcome",
    "Point",
    "Result",
    "Rule",
    "Run",
    "Runout",
    "Score",
    "Solution",
    "Strategy",
    "StreetShare",
    "Table",
    "Update",
    "__version__",
    "compare",
    "games",
    "solve",
]
