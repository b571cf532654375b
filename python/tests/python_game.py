"""A random game written in Python for OpenSpiel, as a researcher's own would be."""

import random

import pyspiel

Kind = pyspiel.GameType
STEPS = 4


class PythonGame(pyspiel.Game):
    """Chance and the players move in a random order. Each sees its own moves and some others."""

    def __init__(self, seed=0, players=2, simultaneous=False, fault=None):
        kind = Kind(
            short_name="random",
            long_name="Random",
            dynamics=Kind.Dynamics.SIMULTANEOUS if simultaneous else Kind.Dynamics.SEQUENTIAL,
            chance_mode=Kind.ChanceMode.EXPLICIT_STOCHASTIC,
            information=Kind.Information.IMPERFECT_INFORMATION,
            utility=Kind.Utility.GENERAL_SUM,
            reward_model=Kind.RewardModel.TERMINAL,
            max_num_players=players,
            min_num_players=players,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=False,
            provides_observation_tensor=False,
        )
        info = pyspiel.GameInfo(3, 3, players, -1.0, 1.0, None, STEPS)
        super().__init__(kind, info, {})
        self.seed, self.fault = seed, fault
        movers = [*range(players), pyspiel.PlayerId.CHANCE]
        self.turns = [0, *random.Random(seed).choices(movers, k=STEPS - 1)]
        if simultaneous:
            self.turns[2] = pyspiel.PlayerId.SIMULTANEOUS

    def new_initial_state(self):
        return State(self)

    def make_py_observer(self, iig_obs_type=None, params=None):
        return Observer()


class State(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.seed, self.fault, self.turns, self.moves = game.seed, game.fault, game.turns, []

    def dice(self, *about):
        return random.Random(repr((self.seed, *about)))

    def is_terminal(self):
        return len(self.moves) == STEPS and self.fault != "endless"

    def current_player(self):
        if self.fault in ("endless", "one key"):
            return 0
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.turns[len(self.moves)]

    def view(self, player):
        if self.fault in ("endless", "one key"):
            return ""
        seen = (
            [
                (who, action)
                for who, action in move
                if who == player or self.dice(at, who).random() < 0.5
            ]
            for at, move in enumerate(self.moves)
        )
        return repr([player, *seen])

    def _legal_actions(self, player):
        if self.fault:
            return [0] if self.fault == "endless" else [0, 1, 2][len(self.moves) % 2 :]
        # Of three players who move at once, one sits out.
        if player == 2 and self.is_simultaneous_node():
            return []
        dice = self.dice(self.view(player))
        return sorted(dice.sample(range(3), dice.choice([1, 2, 3, 3])))

    def chance_outcomes(self):
        share = self.dice(self.moves).random()
        return [(0, share), (2, 1 - share)]

    def _apply_action(self, action):
        self.moves.append([(int(self.current_player()), action)])

    def _apply_actions(self, actions):
        self.moves.append(list(enumerate(actions)))

    def _action_to_string(self, player, action):
        return f"move {action}"

    def returns(self):
        players, dice = self.num_players() + (self.fault == "returns"), self.dice(self.moves)
        return [dice.uniform(-1, 1) / (self.fault != "raises") for _ in range(players)]

    def __str__(self):
        return repr(self.moves)


class Observer:
    def __init__(self):
        self.tensor, self.dict = None, {}

    def set_from(self, state, player):
        pass

    def string_from(self, state, player):
        return state.view(player)
