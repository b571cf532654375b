"""Plots the logs that `counterfold train --log` writes. Needs matplotlib.

python3 benches/convergence.py plot.svg TITLE cfr+.csv dcfr.csv ...
"""

import argparse
import csv
from pathlib import Path

from matplotlib import pyplot


def main() -> None:
    parser = argparse.ArgumentParser(description="Plots convergence logs.")
    parser.add_argument("out", type=Path)
    parser.add_argument("title")
    parser.add_argument(
        "logs", type=Path, nargs="+", help="each is labelled with its name"
    )
    options = parser.parse_args()

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    for log, marker in zip(options.logs, "osv^Dx" * len(options.logs), strict=False):
        rows = list(csv.DictReader(log.read_text().splitlines()))
        iterations = [int(row["iteration"]) for row in rows]
        levels = [float(row["exploitability"]) for row in rows]
        axes.loglog(iterations, levels, marker=marker, markersize=4, label=log.stem)
    axes.set(
        title=options.title, xlabel="iterations", ylabel="exploitability (payoff units)"
    )
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(options.out, metadata={"Date": None})


if __name__ == "__main__":
    main()
