"""Regret rules written in NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ._errors import InputError
from ._tables import Floats, Infosets


@dataclass(slots=True)
class Update:
    """One player in one iteration. Each array has an entry for each action, as `infosets` says.

    A rule changes `regrets`, `memory`, `strategy` and `average_weight`, in place or by assignment.
    The arrays are new in each call, so it may keep them.

    Attributes:
        iteration: Counted from 1.
        player: Counted from 0.
        infosets: The player's information sets. It is the same object in every iteration.
        values: The counterfactual values. They are 0 where there is only one action.
        instant: This iteration's regrets: each value less that of the strategy just played.
        regrets: The cumulative regrets. They start at zero, and only the rule changes them.
        memory: A second such table, for the rule's own use. A checkpoint keeps both.
        strategy: The strategy just played, to be replaced by weights for the next. Play is in
            proportion to the positive weights of each set, and uniform if it has none.
        average_weight: The weight in the average of the strategy just played. By default, 1.
    """

    iteration: int
    player: int
    infosets: Infosets
    values: Floats
    instant: Floats
    regrets: Floats
    memory: Floats
    strategy: Floats
    average_weight: float = 1.0
    _reach: Floats | None = None

    @property
    def reach(self) -> Floats:
        """The probability that chance and the other players bring play to each entry's set.

        A value divided by it is an expected payoff. It costs one more pass over the game, so only
        a rule with the attribute `needs_reach = True` gets it.
        """
        if self._reach is None:
            raise InputError("to read `reach`, give the rule the attribute `needs_reach = True`")
        return self._reach


Rule: TypeAlias = Callable[[Update], None]


class Adapter:
    """What the engine calls: it shows a rule the tables as arrays, and checks what it leaves."""

    def __init__(self, rule: Rule) -> None:
        if isinstance(rule, type):
            raise InputError(f"`rule` is a class; pass an instance, as in {rule.__name__}()")
        if not callable(rule):
            raise InputError(f"`rule` must be a function of one `Update`, not {rule!r:.80}")
        self.rule = rule
        self.needs_reach = bool(getattr(rule, "needs_reach", False))
        self.infosets: dict[int, Infosets] = {}

    def introduce(self, player: int, keys: list[str], actions: list[list[str]]) -> None:
        self.infosets[player] = Infosets([player] * len(keys), keys, actions)

    def update(
        self, iteration: int, player: int, given: list[bytearray], reach: bytearray | None
    ) -> tuple[list[bytes], float]:
        values, instant, regrets, memory, strategy = map(np.frombuffer, given)
        infosets = self.infosets[player]
        update = Update(iteration, player, infosets, values, instant, regrets, memory, strategy)
        update._reach = None if reach is None else np.frombuffer(reach)
        if self.rule(update) is not None:
            raise InputError("a rule returns nothing; have it set `update.strategy` instead")
        tables = [
            _numbers(update, name, values.shape) for name in ("regrets", "memory", "strategy")
        ]
        return [table.tobytes() for table in tables], float(_numbers(update, "average_weight", ()))


def _numbers(update: Update, name: str, shape: tuple[int, ...]) -> Floats:
    try:
        array = np.asarray(getattr(update, name), np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the rule left no numbers in `update.{name}`: {error}") from error
    if array.shape != shape:
        raise InputError(f"the rule gave `update.{name}` the shape {array.shape}, not {shape}")
    return array
