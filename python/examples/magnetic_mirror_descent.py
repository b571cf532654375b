"""Magnetic mirror descent as a NumPy rule. Its last iterate converges, unlike that of CFR.

At each information set, with `q` the actions' expected payoffs and a uniform magnet, the next
strategy is in proportion to `(strategy * exp(step * q)) ** (1 / (1 + step * temperature))`. Its
fixed point is the logit equilibrium, in which play is in proportion to `exp(q / temperature)`.
"""

from dataclasses import dataclass

import numpy as np

import counterfold as cf


@dataclass
class MagneticMirrorDescent:
    temperature: float = 0.05
    step: float = 0.1
    needs_reach = True

    def __call__(self, update: cf.Update) -> None:
        reach = update.reach
        q = np.divide(update.values, reach, out=np.zeros_like(reach), where=reach > 0)
        # `memory` holds the strategy's logarithms, which neither overflow nor vanish.
        logits = (update.memory + self.step * q) / (1 + self.step * self.temperature)
        update.memory = logits - update.infosets.max(logits)
        update.strategy = np.exp(update.memory)


def main() -> None:
    methods: dict[str, str | cf.Rule] = {"cfr": "cfr"}
    for temperature in 0.1, 0.05, 0.02:
        methods[f"mmd at {temperature}"] = MagneticMirrorDescent(temperature)
    print("The exploitability of the last iterate in Kuhn poker")
    for run in cf.compare("kuhn", methods, iterations=3000, current=True).runs:
        print(f"{run.algorithm:<14}{run.points[-1].exploitability:.4f}")


if __name__ == "__main__":
    main()
