"""Flat arrays with a number for each action of each information set."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

if TYPE_CHECKING:
    from . import _core

Floats: TypeAlias = NDArray[np.float64]


class Infosets:
    """The layout of a flat array: set `i` owns the entries from `offsets[i]` to `offsets[i + 1]`.

    The set is `keys[i]` of `players[i]`, and its entries are for `actions[i]`. `sizes[i]` counts
    them. The methods take such an array, and give one of the same length.
    """

    def __init__(
        self, players: Sequence[int], keys: Sequence[str], actions: Sequence[Sequence[str]]
    ) -> None:
        self.players = np.array(players, np.intp)
        self.keys = list(keys)
        self.actions = [tuple(names) for names in actions]
        self.sizes = np.array([len(names) for names in actions], np.intp)
        self.offsets = np.concatenate([[0], np.cumsum(self.sizes)])

    def __len__(self) -> int:
        return len(self.keys)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} sets, {self.offsets[-1]:,} entries>"

    @cached_property
    def _sets(self) -> NDArray[np.intp]:
        """For each entry, its set."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        by_key: dict[str, list[int]] = {}
        for index, key in enumerate(self.keys):
            by_key.setdefault(key, []).append(index)
        return by_key

    def span(self, key: str, player: int | None = None) -> slice:
        """Where a set's entries lie. `player` is needed only if several have that key."""
        found = [at for at in self._by_key.get(key, []) if player in (None, self.players[at])]
        if len(found) > 1:
            raise InputError(f"several players have an information set {key!r}; name the player")
        if not found:
            raise InputError(f"there is no information set {key!r} here; `keys` lists them")
        return slice(int(self.offsets[found[0]]), int(self.offsets[found[0] + 1]))

    def sum(self, array: ArrayLike) -> Floats:
        """For each entry, the sum over its information set."""
        totals = np.bincount(self._sets, np.asarray(array, np.float64), len(self))
        return totals.astype(np.float64, copy=False)[self._sets]

    def max(self, array: ArrayLike) -> Floats:
        """For each entry, the largest in its information set."""
        return np.maximum.reduceat(np.asarray(array, np.float64), self.offsets[:-1])[self._sets]

    def normalise(self, array: ArrayLike) -> Floats:
        """Regret matching: each set's positive entries scaled to sum to 1, or else equal shares."""
        positive = np.maximum(np.asarray(array, np.float64), 0.0)
        totals, uniform = self.sum(positive), 1.0 / self.sizes[self._sets]
        return np.divide(positive, totals, out=uniform, where=totals != 0)


class Table(Infosets):
    """The regrets or the probabilities of a whole game, player by player, in `values`.

    `table[key]` is the part for one information set, as is `table[player, key]`.
    """

    def __init__(self, listed: _core.Table) -> None:
        names = [tuple(names) for names in listed["action_names"]]
        super().__init__(listed["players"], listed["keys"], [names[at] for at in listed["actions"]])
        self.values: Floats = np.frombuffer(listed["values"]).copy()

    def __getitem__(self, infoset: str | tuple[int, str]) -> Floats:
        player, key = infoset if isinstance(infoset, tuple) else (None, infoset)
        return self.values[self.span(key, player)]
