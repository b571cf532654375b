"""Matches a game's information sets with those of OpenSpiel's version of it."""

import importlib
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pyspiel

from .._errors import InputError
from .._progress import Show
from .._tables import Table
from .policy import Policy, Row
from .tree import TURN_PREFIX, Tree
from .walk import histories

# OpenSpiel's names for the built-in games that have its rules and its order of actions.
COUNTERPARTS = {
    "kuhn": "kuhn_poker(players={players})",
    "leduc": "leduc_poker",
    "liars-dice": "liars_dice(dice_sides={sides})",
    "goofspiel": "goofspiel(imp_info=True,num_cards={cards},points_order=descending)",
    "tic-tac-toe": "tic_tac_toe",
}

# How far from 1 a policy's probabilities may sum, as those of a 32-bit network do.
SUM_TOLERANCE = 1e-4


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    """Turns any failure in a user's game or policy into an error that says `what` failed."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from None
    except Exception as error:
        raise InputError(f"{what}: {type(error).__name__}: {error!s:.300}") from error


def load(game: object) -> Any:
    """`game` itself, or the one that it names."""
    if isinstance(game, pyspiel.Game):
        return game
    if not isinstance(game, str):
        raise InputError(f"`game` must be a `pyspiel.Game` or its name, not {game!r:.80}")
    if "python_" in game:
        importlib.import_module("open_spiel.python.games")
    if (name := game.partition("(")[0]) not in pyspiel.registered_names():
        raise InputError(f"OpenSpiel has no game {name!r:.80}; see `pyspiel.registered_names()`")
    with _refusing(f"OpenSpiel cannot load {game!r:.200}"):
        return pyspiel.load_game(game)


def counterpart(name: str, params: Mapping[str, object]) -> Any:
    """OpenSpiel's version of a built-in game."""
    if name not in COUNTERPARTS or params.get("ranks", 3) != 3:
        raise InputError(
            "OpenSpiel has no such game; policies pass for a game from `Game.from_openspiel`, and "
            "for kuhn, leduc with three ranks, liars-dice, goofspiel and tic-tac-toe"
        )
    return load(COUNTERPARTS[name].format_map(params))


class Bridge:
    """An OpenSpiel game. Its information sets come in the order of ours, as both walk depth first."""

    def __init__(self, game: Any) -> None:
        kind, kinds = game.get_type(), pyspiel.GameType
        self.game = game
        self._is_simultaneous = kind.dynamics == kinds.Dynamics.SIMULTANEOUS
        self._legal_actions: list[dict[str, list[int]]] = []
        with _refusing(f"cannot import {game}"):
            if kind.dynamics == kinds.Dynamics.MEAN_FIELD:
                raise InputError("it is a mean-field game, which has no finite set of players")
            if not kind.provides_information_state_string:
                raise InputError("it has no information state strings, which CFR needs")
            if kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
                raise InputError("it samples chance's outcomes, and does not list them")
            self._turn_based = (
                pyspiel.convert_to_turn_based(game) if self._is_simultaneous else game
            )

    def walk(self, memory: int, show: Show) -> Tree:
        """Reads the whole game, which must come before the other methods."""
        with _refusing(f"cannot import {self.game}"):
            tree = Tree(self._turn_based, self._is_simultaneous, memory, show)
        self._legal_actions = tree.legal_actions
        return tree

    def policy(self, table: Table) -> Policy:
        sizes = [len(actions) for own in self._legal_actions for actions in own.values()]
        if sizes != table.sizes.tolist():
            raise InputError("the strategy lacks some information sets, so it is no whole policy")
        values = iter(table.values.tolist())
        rows: list[dict[str, Row]] = [
            {key: [(action, next(values)) for action in actions] for key, actions in own.items()}
            for own in self._legal_actions
        ]
        return Policy(self.game, rows)

    def read(self, policy: Any, show: Show) -> list[list[float]]:
        """The probabilities at each information set, player by player."""
        if not isinstance(policy, Mapping) and not hasattr(policy, "action_probabilities"):
            raise InputError(f"`policy` must be one of OpenSpiel's, not {policy!r:.80}")
        rows: list[dict[str, list[float]]] = [{} for _ in self._legal_actions]
        done, total = 0, sum(map(len, self._legal_actions))
        for state, player, actions in histories(self._turn_based):
            if player < 0:
                continue
            key = state.information_state_string(player)
            if key not in rows[player]:
                with _refusing(f"cannot read the policy of player {player} at {key!r:.200}"):
                    rows[player][key] = _aligned(self._ask(policy, state, player, key), actions)
                done += 1
                if done % 1000 == 0:
                    show({"done": done, "total": total})
        return [row for own in rows for row in own.values()]

    def _ask(self, policy: Any, state: Any, player: int, key: str) -> Any:
        """What `policy` plays at a state of the turn-based game, whichever version it is for."""
        own_key = key.removeprefix(TURN_PREFIX.format(player)) if self._is_simultaneous else key
        if isinstance(policy, Mapping):
            return policy.get(key) or policy.get(own_key)
        if isinstance(policy, pyspiel.TabularPolicy):
            return policy.get_state_policy(key) or policy.get_state_policy(own_key)
        # The walk goes on to change `state`, which the policy may keep.
        state, game = state.clone(), getattr(policy, "game", self._turn_based)
        if self._is_simultaneous and game.get_type().dynamics == self.game.get_type().dynamics:
            return policy.action_probabilities(state.simultaneous_game_state().clone(), player)
        return policy.action_probabilities(state)


def _aligned(played: Any, actions: list[int]) -> list[float]:
    """The probability of each of `actions`, given pairs or a dictionary that may leave some out."""
    if not played:
        raise InputError("it has no probabilities there; is it for this game, and every player?")
    given = dict(played)
    row = [float(given.pop(action, 0.0)) for action in actions]
    if illegal := [action for action, probability in given.items() if probability > SUM_TOLERANCE]:
        raise InputError(f"it plays the action {illegal[0]}, and only {actions} are legal")
    if not (all(p >= -1e-12 for p in row) and abs(math.fsum(row) - 1) <= SUM_TOLERANCE):
        raise InputError(f"its probabilities {row!r:.200} must be at least 0, and sum to 1")
    return row
