"""An OpenSpiel game's whole tree, in the flat lists that the engine takes."""

import math
import time
from array import array
from typing import Any

from .._errors import InputError
from .._progress import Show
from .walk import CHANCE, TERMINAL, histories, place, size_beyond

# The peak memory of an import. A key is held here and in the engine, and again by each run.
BYTES_A_HISTORY = 48
BYTES_AN_INFOSET = 300
BYTES_A_LETTER = 3

# The limits are checked each time this many histories have been read.
CHECK_EVERY = 512

# The size is estimated once, at this many histories, so that small games never pay for it.
ESTIMATE_AT = 4096

# Chance's probabilities are scaled if they miss a sum of 1 by this much, as 32-bit ones may.
SUM_ERRORS = (1e-9, 1e-5)

TURN_PREFIX = "Current player: {}\n"


class Tree:
    """A turn-based game, walked depth first.

    Attributes:
        node_bytes: Two 32-bit integers for each history: the player, `TERMINAL` or `CHANCE`, and
            then the index of its information set, its payoffs or its item of `chances`.
        payoff_bytes: A 64-bit float for each player at each terminal history.
        keys: For each information set, its string.
        infoset_actions: For each information set, the index of its list in `action_names`.
        chances: The index of a list in `action_names`, and the probability of each outcome.
        legal_actions: For each player and key, in the order of the walk, OpenSpiel's actions.
    """

    def __init__(self, game: Any, is_converted: bool, memory: int, show: Show) -> None:
        """`is_converted` drops from each key what the turn-based version of a game adds to it."""
        self.players: int = game.num_players()
        self.keys: list[str] = []
        self.infoset_actions: list[int] = []
        self.legal_actions: list[dict[str, list[int]]] = [{} for _ in range(self.players)]
        self._game, self._memory, self._show = game, memory, show
        self._names: dict[tuple[str, ...], int] = {}
        self._chances: dict[tuple[int, tuple[float, ...]], int] = {}
        self._lists: dict[tuple[int, ...], list[int]] = {}
        self._bytes, self._shown_at = 0, 0.0
        self._walk([len(TURN_PREFIX.format(p)) * is_converted for p in range(self.players)])
        self.action_names = list(self._names)
        self.chances = list(self._chances)

    def _walk(self, prefixes: list[int]) -> None:
        nodes, payoffs, terminals = array("i"), array("d"), 0
        indices: list[dict[str, int]] = [{} for _ in range(self.players)]
        for count, (state, turn, actions) in enumerate(histories(self._game), 1):
            if turn == TERMINAL:
                payoffs.extend(state.returns())
                index, terminals = terminals, terminals + 1
                if len(payoffs) != terminals * self.players:
                    raise InputError(f"{place(state)}, there is not one return for each player")
            elif turn == CHANCE:
                index = self._add_chance(state, actions)
            else:
                key = state.information_state_string(turn)[prefixes[turn] :]
                index = indices[turn].setdefault(key, len(self.keys))
                if index == len(self.keys):
                    self._add_infoset(state, turn, key, actions)
                elif self.legal_actions[turn][key] != actions:
                    raise InputError(
                        f"player {turn} has the actions {self.legal_actions[turn][key]} in one "
                        f"history of the information state {key!r:.200}, and {actions} in another"
                    )
            nodes.append(turn)
            nodes.append(index)
            if count % CHECK_EVERY == 0:
                self._check(count)
        self.node_bytes, self.payoff_bytes = nodes.tobytes(), payoffs.tobytes()

    def _add_names(self, state: Any, actions: list[int]) -> int:
        player = state.current_player()
        names = tuple([state.action_to_string(player, action) for action in actions])
        if names not in self._names:
            self._names[names] = len(self._names)
            self._bytes += sum(BYTES_A_LETTER * (len(name) + 50) for name in names)
        return self._names[names]

    def _add_chance(self, state: Any, actions: list[int]) -> int:
        probabilities = tuple([probability for _, probability in state.chance_outcomes()])
        total = math.fsum(probabilities)
        if SUM_ERRORS[0] < abs(total - 1) < SUM_ERRORS[1]:
            probabilities = tuple(probability / total for probability in probabilities)
        chance = self._add_names(state, actions), probabilities
        return self._chances.setdefault(chance, len(self._chances))

    def _add_infoset(self, state: Any, player: int, key: str, actions: list[int]) -> None:
        self.keys.append(key)
        self.infoset_actions.append(self._add_names(state, actions))
        self.legal_actions[player][key] = self._lists.setdefault(tuple(actions), list(actions))
        self._bytes += BYTES_AN_INFOSET + BYTES_A_LETTER * len(key)

    def _check(self, count: int) -> None:
        """Refuses a game that does not fit, and shows the progress."""
        most = min(self._memory / BYTES_A_HISTORY, 2**31 - CHECK_EVERY)
        size = None
        if count == ESTIMATE_AT:
            # With perfect information, every decision to come is a new set too.
            is_perfect = self._game.get_type().information.name == "PERFECT_INFORMATION"
            each = BYTES_A_HISTORY + is_perfect * BYTES_AN_INFOSET * len(self.keys) / count
            size = size_beyond(self._game, min(most, self._memory / each))
        if size or count + self._bytes / BYTES_A_HISTORY > most:
            amount = f"some {size:.0e} histories or more" if size else f"over {count:,} histories"
            raise InputError(
                f"it is too large: it has {amount}, which do not fit in the "
                f"{self._memory / 2**20:,.0f} MiB allowed; choose smaller parameters, or raise "
                "`memory`"
            )
        if (now := time.monotonic()) > self._shown_at + 0.1:
            self._shown_at = now
            self._show({"done": count})
