"""Scores a policy from OpenSpiel here, and compares that with OpenSpiel's own number.

pip install open_spiel
cargo build --release
python examples/openspiel_policy.py leduc --counterfold target/release/counterfold
"""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path

import pyspiel

LEDUC_CARDS = ["Jh", "Js", "Qh", "Qs", "Kh", "Ks"]


def leduc_key(state: pyspiel.State) -> str:
    """Writes an information set as history:hand:board."""
    betting, cards = "", []
    for step in state.full_history():
        if step.player == pyspiel.PlayerId.CHANCE:
            cards.append(LEDUC_CARDS[step.action])
            betting += "/" if len(cards) == 3 else ""
        else:
            betting += "fcr"[step.action]
    return f"{betting}:{cards[state.current_player()]}:{''.join(cards[2:])}"


def strategy_file(name: str, game: pyspiel.Game, policy: pyspiel.Policy) -> str:
    """Lists the policy at every information set, in counterfold's JSON."""
    items = {}
    pending = [game.new_initial_state()]
    while pending:
        state = pending.pop()
        pending.extend(state.child(action) for action in state.legal_actions())
        if not state.is_player_node():
            continue
        # The two programs give Kuhn poker the same keys.
        key = leduc_key(state) if name == "leduc" else state.information_state_string()
        chances = policy.action_probabilities(state)
        items[key] = {
            "player": state.current_player() + 1,
            "infoset": key,
            "actions": [state.action_to_string(action) for action in chances],
            "probabilities": list(chances.values()),
        }
    return json.dumps({"game": name, "strategy": list(items.values())})


def main() -> None:
    parser = argparse.ArgumentParser(description="Score an OpenSpiel policy here.")
    parser.add_argument("game", nargs="?", choices=["kuhn", "leduc"], default="leduc")
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--counterfold", default="counterfold", help="the program")
    options = parser.parse_args()

    game = pyspiel.load_game(f"{options.game}_poker")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(options.iterations):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "policy.json"
        path.write_text(strategy_file(options.game, game, policy))
        command = [options.counterfold, "exploitability", str(path), "--json"]
        ours = json.loads(subprocess.check_output(command))["exploitability"]
    theirs = pyspiel.exploitability(game, policy)
    print(f"OpenSpiel    {theirs:.15f}\ncounterfold  {ours:.15f}")
    if not math.isclose(ours, theirs, abs_tol=1e-12):
        raise SystemExit("the two differ")


if __name__ == "__main__":
    main()
