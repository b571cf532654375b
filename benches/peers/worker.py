"""Runs one measurement of a Python peer for compare.py, and prints it as a last line of JSON."""

import importlib
import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The peers exist only in the environment that compare.py makes.
pyspiel = importlib.import_module("pyspiel")


@dataclass
class Solver:
    step: Callable[[], None]
    exploitability: Callable[[], float]


def openspiel(game: Any) -> Solver:
    """Its C++ CFR+. Its discounted solvers are written in Python, and far slower."""
    solver = pyspiel.CFRPlusSolver(game)
    return Solver(
        solver.evaluate_and_update_policy,
        lambda: pyspiel.exploitability(game, solver.average_policy()),
    )


def liteefg(game: Any, algorithm: str) -> Solver:
    """One of its baselines, averaged as that baseline's own script does."""
    module = {"cfr+": "CFRplus", "dcfr": "DCFR", "pcfr+": "PCFR"}[algorithm]
    graph = importlib.import_module(f"LiteEFG.baselines.{module}").graph()
    env = importlib.import_module("LiteEFG").OpenSpielEnv(game, traverse_type="Enumerate")
    env.set_graph(graph)
    if algorithm == "dcfr":
        strategy, average = graph.current_strategy("average-iterate"), "last-iterate"
    else:
        strategy, average = graph.current_strategy(), "linear-avg-iterate"

    def step() -> None:
        graph.update_graph(env)
        env.update_strategy(strategy)

    return Solver(step, lambda: sum(env.exploitability(strategy, average)) / 2)


def noregret(game: Any, algorithm: str) -> Solver:
    """On the processor, with alternating updates. A step is the body of its own training loop."""
    module = importlib.import_module("noregret")
    kernel = module.FloatingPointKernel()
    form = module.to_efg(kernel, module.OpenSpielGame(kernel, str(game)))
    rule = {"cfr+": module.CFR_plus, "dcfr": module.DCFR}[algorithm]
    polytopes = form.row_sequence_form_polytope, form.column_sequence_form_polytope
    players = [rule(kernel, polytope) for polytope in polytopes]
    played = [player.output() for player in players]

    def step() -> None:
        for seat, player in enumerate(players):
            player.observe(form.utility(seat, played[1 - seat]))
            played[seat] = player.output()

    return Solver(step, lambda: float(form.exploitability(*(p.average_strategy for p in players))))


def start(game: Any, peer: str, algorithm: str) -> Solver:
    if peer == "noregret":
        return noregret(game, algorithm)
    return openspiel(game) if peer == "openspiel" else liteefg(game, algorithm)


def seconds_of(solver: Solver, iterations: int) -> float:
    """Processor time, so that a busy machine does not count against the peer."""
    begun = time.process_time()
    for _ in range(iterations):
        solver.step()
    return time.process_time() - begun


def to_target(solver: Solver, target: float, cap: float) -> tuple[float, bool]:
    """The seconds up to the last check that missed, and whether the next one met the target."""
    seconds, iterations = 0.0, 0
    while seconds < cap:
        more = 1 + iterations // 20
        spent = seconds_of(solver, more)
        if solver.exploitability() <= target:
            return seconds, True
        seconds, iterations = seconds + spent, iterations + more
    return seconds, False


def tree_lines(game: Any) -> list[str]:
    """The game in the form that cfr_driver.rs reads."""
    lines: list[str] = []
    infosets: dict[str, int] = {}

    def add(state: Any) -> int:
        if state.is_terminal():
            words = ["t", state.returns()[0]]
        elif state.is_chance_node():
            words = ["c"]
            for action, probability in state.chance_outcomes():
                words += [add(state.child(action)), probability]
        else:
            infoset = infosets.setdefault(state.information_state_string(), len(infosets))
            children = [add(state.child(action)) for action in state.legal_actions()]
            words = ["p", state.current_player(), infoset, *children]
        lines.append(" ".join(map(str, words)))
        return len(lines) - 1

    add(game.new_initial_state())
    return lines


def measure(task: str, game: Any, arguments: list[str]) -> object:
    if task == "iteration":
        solver = start(game, arguments[0], "cfr+")
        return min(seconds_of(solver, 2) for _ in range(8)) / 2
    if task == "target":
        peer, algorithm, target, cap = arguments
        return to_target(start(game, peer, algorithm), float(target), float(cap))
    return Path(arguments[0]).write_text("\n".join(tree_lines(game)))


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], pyspiel.load_game(sys.argv[2]), sys.argv[3:])))
