"""A policy that OpenSpiel's Python and C++ both take."""

from typing import Any, TypeAlias

import pyspiel
from open_spiel.python import policy

from .._errors import InputError
from .tree import TURN_PREFIX

Row: TypeAlias = list[tuple[int, float]]


class Policy(policy.Policy, pyspiel.TabularPolicy):  # type: ignore[misc]
    """Fixed probabilities for every information state of `game`.

    For a simultaneous game it also serves the turn-based version, which OpenSpiel's C++ needs.
    `to_tabular` gives a `TabularPolicy`, whose array can be changed.
    """

    def __init__(self, game: Any, rows: list[dict[str, Row]]) -> None:
        policy.Policy.__init__(self, game, list(range(game.num_players())))
        self._rows = rows
        self._is_simultaneous = game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS
        pyspiel.TabularPolicy.__init__(self, self.to_dict())

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.game, self._rows)

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        """The probability of each legal action of the player to move, or of `player_id`."""
        if isinstance(state, str):
            return dict(self.get_state_policy(state))
        player = state.current_player() if player_id is None else player_id
        if player < 0:
            raise InputError("no single player moves in this state; give `player_id`")
        # OpenSpiel's own policies give this for a player who sits out a simultaneous move.
        if not state.legal_actions(player):
            return {0: 1.0}
        key, rows = state.information_state_string(player), self._rows[player]
        if self._is_simultaneous and key not in rows:
            key = key.removeprefix(TURN_PREFIX.format(player))
        if key not in rows:
            raise InputError(f"{self.game} has no information state {key!r:.200}")
        return dict(rows[key])

    def to_dict(self) -> dict[str, Row]:
        """The `(action, probability)` pairs for each information state string.

        A string at which two players play differently is left out, so that a lookup by the string
        alone fails rather than misleads.
        """
        table: dict[str, Row] = {}
        shared = set()
        for player, rows in enumerate(self._rows):
            for key, row in rows.items():
                if table.setdefault(key, list(row)) != row:
                    shared.add(key)
                if self._is_simultaneous:
                    table[TURN_PREFIX.format(player) + key] = list(row)
        return {key: row for key, row in table.items() if key not in shared}

    def to_tabular(self, states: Any = None) -> Any:
        """The same policy as an `open_spiel.python.policy.TabularPolicy`."""
        tabular, table = policy.TabularPolicy(self.game, states=states), self.to_dict()
        for key in tabular.state_lookup:
            if key not in table:
                raise InputError(f"a `TabularPolicy` cannot tell the players apart at {key!r:.200}")
            actions, probabilities = zip(*table[key], strict=True)
            tabular.policy_for_key(key)[list(actions)] = probabilities
        return tabular

    def __repr__(self) -> str:
        return f"<Policy for {self.game}>"
