"""CFR+ as a NumPy rule, beside the built-in one."""

import numpy as np

import counterfold as cf


def cfr_plus(update: cf.Update) -> None:
    update.regrets = np.maximum(update.regrets + update.instant, 0.0)
    update.strategy = update.regrets
    update.average_weight = update.iteration


def main() -> None:
    game = cf.Game("leduc")
    for run in cf.Run(game, rule=cfr_plus), cf.Run(game, algorithm="cfr+"):
        result = run.train(iterations=100)
        print(f"{run.algorithm:<8}{result.exploitability:.12f} in {result.train_seconds:.4f} s")


if __name__ == "__main__":
    main()
