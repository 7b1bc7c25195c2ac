"""Plots one covariate's effects: plot_effect.py FOLDER COVARIATE LEVEL IMAGE

FOLDER holds a fit with an effects.tsv. For a covariate that is a number, LEVEL is "".
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt


def read(path: Path) -> list[dict[str, str]]:
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    folder, covariate, level, image = sys.argv[1:]
    effects = read(Path(folder, "effects.tsv"))
    rows = [row for row in effects if (row["covariate"], row["level"]) == (covariate, level)]
    if not rows:
        sys.exit(f'{folder} has no effect of {covariate} at the level "{level}"')
    rows.sort(key=lambda row: float(row["mean"]))
    phrases = defaultdict(list)
    for row in read(Path(folder, "phrases.tsv")):
        phrases[row["component"]].append(row["phrase"])

    def points(column: str) -> list[float]:
        return [100 * float(row[column] or row["mean"]) for row in rows]

    places = range(len(rows))
    figure, axes = plt.subplots(figsize=(9, 1 + len(rows) / 4), layout="constrained")
    axes.axvline(0, color="0.55", linewidth=1)
    axes.hlines(places, points("lower"), points("upper"), color="#0072b2")
    axes.plot(points("mean"), places, "o", color="#0072b2")
    labels = [", ".join(phrases[row["component"]][:3]) for row in rows]
    axes.set_yticks(places, labels, parse_math=False)
    axes.set(title=f"{covariate} {level}", xlabel="change in share, in percentage points")
    figure.savefig(image, dpi=100)


if __name__ == "__main__":
    main()
