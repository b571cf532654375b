"""Visits every history of a turn-based OpenSpiel game, or estimates how many there are."""

import random
from collections.abc import Iterator
from typing import Any

from .._errors import InputError

TERMINAL = -1
CHANCE = -2

# A play may pass the length that its game declares by this much, since many declare it loosely.
EXTRA_MOVES = 1000

# The states that an estimate keeps at each depth.
SAMPLE_WIDTH = 32

# A game that fits is refused with no more than one chance in this many.
ODDS = 1e6


def histories(game: Any) -> Iterator[tuple[Any, int, list[int]]]:
    """Each state, depth first, with who moves there and the actions. It is valid until the next."""
    longest = game.max_game_length() * game.num_players() + EXTRA_MOVES
    state, depth = game.new_initial_state(), 0
    # The states with actions still to take, the next of which is last.
    pending: list[tuple[Any, list[int], int]] = []
    while True:
        if state.is_terminal():
            yield state, TERMINAL, []
        else:
            turn, actions = _moves(state)
            if not actions:
                raise InputError(f"{place(state)}, no action is legal")
            if depth > longest:
                raise InputError(
                    f"a play passes {longest:,} moves, so it seems never to end; if it does end, "
                    "raise the game's `max_game_length`"
                )
            yield state, turn, actions
            pending.append((state, actions[::-1], depth + 1))
        if not pending:
            return
        state, left, depth = pending[-1]
        if len(left) > 1:
            state = state.child(left.pop())
        else:
            # The last child takes over its parent, which saves a copy.
            state.apply_action(left[0])
            pending.pop()


def place(state: Any) -> str:
    """Says where `state` is, for a message."""
    actions = state.history()
    return f"after the actions {actions[:30]}{' and more' * (len(actions) > 30)}"


def _moves(state: Any) -> tuple[int, list[int]]:
    player = state.current_player()
    if player >= 0:
        return int(player), state.legal_actions()
    if state.is_chance_node():
        return CHANCE, [action for action, _ in state.chance_outcomes()]
    raise InputError(f"{place(state)}, it is the turn of no single player")


def _estimate(game: Any, enough: float, generator: random.Random) -> float:
    """A count of the histories whose mean is no more than the true one. It stops at `enough`."""
    states, weight, total = [game.new_initial_state()], 1.0, 1.0
    for _ in range(EXTRA_MOVES):
        moves = [(s, action) for s in states if not s.is_terminal() for action in _moves(s)[1]]
        total += weight * len(moves)
        if not moves or total > enough:
            break
        chosen = generator.sample(moves, min(len(moves), SAMPLE_WIDTH))
        weight *= len(moves) / len(chosen)
        states = [state.child(action) for state, action in chosen]
    return total


def size_beyond(game: Any, most: float) -> float | None:
    """An estimate of the histories, if samples show beyond doubt that there are over `most`.

    If there are not, each estimate over `most` has a mean of at most 1. By Ville's inequality their
    running product then passes `ODDS` with at most one chance in that many.
    """
    generator, evidence = random.Random(0), 1.0
    for _ in range(20):
        estimate = _estimate(game, most * ODDS, generator)
        evidence *= estimate / most
        if evidence > ODDS:
            return estimate
        if evidence < 1:
            break
    return None
