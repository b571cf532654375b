"""Times the package beside OpenSpiel's C++ solver and NoRegret, in processor time on one thread.

pip install ./python open_spiel
python python/benches/peers.py openspiel
pip install noregret==0.0.0.dev17    # It needs Python 3.12, and installs an older OpenSpiel.
python python/benches/peers.py noregret
"""

import argparse
import importlib
import os
import runpy
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import counterfold as cf

GAMES = {
    "Leduc": "leduc_poker",
    "Leduc, 3 players": "leduc_poker(players=3)",
    "Liar's Dice": "liars_dice",
    "Goofspiel, 5 cards": "goofspiel(imp_info=True,num_cards=5,points_order=descending)",
    "Sheriff": "sheriff(max_bribe=3,max_items=3,num_rounds=3)",
    "Battleship": "battleship(board_width=2,board_height=3,ship_sizes=[2],ship_values=[1],"
    "num_shots=3,allow_repeated_shots=False)",
    "Tic-tac-toe": "tic_tac_toe",
    "Tiny bridge": "tiny_bridge_2p",
    "Oshi-Zumo": "oshi_zumo(coins=7,size=2,min_bid=1)",
}
ITERATIONS = 1000
REPEATS = 3


def seconds_of(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def beside_openspiel(title: str, name: str, budget: float) -> None:
    pyspiel = importlib.import_module("pyspiel")
    game = pyspiel.load_game(name)
    began = time.process_time()
    imported = cf.Game.from_openspiel(game, progress=False)
    importing = time.process_time() - began
    cf.Run(imported, "cfr+", threads=1).train(ITERATIONS, progress=False)
    ours = time.process_time() - began

    # Its set-up is not counted, and it is taken to keep up the pace of its fastest iteration.
    solver, times = pyspiel.CFRPlusSolver(pyspiel.load_game_as_turn_based(name)), list[float]()
    while len(times) < REPEATS or (sum(times) < budget and len(times) < ITERATIONS):
        times.append(seconds_of(solver.evaluate_and_update_policy))
    theirs, sets = min(times) * ITERATIONS, sum(imported.info().infosets or [])
    figures = f"{sets:>9,}{importing:>9.3f}{ours:>9.3f}{theirs:>11.1f}{theirs / ours:>7.0f}x"
    print(f"{title:<20}{figures}", flush=True)


def beside_noregret() -> None:
    nr = importlib.import_module("noregret")
    kernel = nr.FloatingPointKernel()
    game = nr.to_efg(kernel, nr.OpenSpielGame(kernel, "liars_dice"))
    imported = cf.Game.from_openspiel("liars_dice", progress=False)
    rule = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "cfr_plus.py"))["cfr_plus"]

    def theirs() -> tuple[float, float]:
        polytopes = game.row_sequence_form_polytope, game.column_sequence_form_polytope
        players = [nr.CFR_plus(kernel, polytope) for polytope in polytopes]
        options = {"alternation": True, "iteration_count": ITERATIONS, "progress_bar": False}
        seconds = seconds_of(lambda: nr.regret_minimization(game, *players, **options))
        return seconds, game.exploitability(*(player.average_strategy for player in players))

    def ours(run: cf.Run) -> tuple[float, float]:
        seconds = seconds_of(lambda: run.train(ITERATIONS, progress=False))
        return seconds, run.history[-1].exploitability

    solvers: dict[str, Callable[[], tuple[float, float]]] = {
        "NoRegret": theirs,
        "a NumPy rule": lambda: ours(cf.Run(imported, rule=rule, threads=1)),
        "built in": lambda: ours(cf.Run(imported, "cfr+", threads=1)),
    }
    rounds = [[solve() for solve in solvers.values()] for _ in range(REPEATS)]
    best = [min(own) for own in zip(*rounds, strict=True)]
    print(f"{ITERATIONS:,} iterations of CFR+ on Liar's Dice: seconds, ratio and exploitability")
    for name, (seconds, exploitability) in zip(solvers, best, strict=True):
        print(f"{name:<14}{seconds:>8.3f}{best[0][0] / seconds:>7.1f}x{exploitability:>10.1e}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("peer", choices=["openspiel", "noregret"])
    parser.add_argument("--budget", type=float, default=3, help="OpenSpiel's seconds on each game")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    warnings.simplefilter("ignore", cf.Note)
    if options.peer == "noregret":
        beside_noregret()
        return
    print(f"Seconds for {ITERATIONS:,} iterations of CFR+")
    print(f"{'':<20}{'Infosets':>9}{'Import':>9}{'In all':>9}{'OpenSpiel':>11}")
    for title, name in GAMES.items():
        beside_openspiel(title, name, options.budget)


if __name__ == "__main__":
    main()
