"""Plots one dyad's curve: plot_curve.py CURVES_TSV SOURCE:TARGET QUANTITY IMAGE"""

import csv
import sys
from datetime import date

import matplotlib.pyplot as plt


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    path, dyad, quantity, image = sys.argv[1:]
    with open(path, encoding="utf-8", newline="") as file:
        table = csv.DictReader(file, delimiter="\t")
        rows = [row for row in table if f"{row['source']}:{row['target']}" == dyad]
    steps = [row for row in rows if row["quantity"] == quantity and row["events"] != "0"]
    trend = [row for row in rows if row["quantity"] == f"{quantity}_trend"]
    if not trend:
        sys.exit(f"{path} has no {quantity} curve for {dyad}")

    def days(rows: list[dict[str, str]]) -> list[date]:
        return [date.fromisoformat(row["date"]) for row in rows]

    def values(rows: list[dict[str, str]], column: str) -> list[float]:
        return [float(row[column]) for row in rows]

    figure, axes = plt.subplots(figsize=(9, 3.5), layout="constrained")
    axes.plot(days(steps), values(steps, "mean"), ".", ms=3, c="0.55", label="steps with events")
    axes.plot(days(trend), values(trend, "mean"), c="#0072b2", label="trend and its interval")
    band = values(trend, "lower"), values(trend, "upper")
    axes.fill_between(days(trend), *band, color="#0072b2", alpha=0.25, linewidth=0)
    if future := days([row for row in trend if row["forecast"] == "1"]):
        axes.axvspan(future[0], future[-1], color="#e69f00", alpha=0.15, label="forecast")
    axes.set(title=dyad.replace(":", " to "), ylabel=quantity)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(image, dpi=100)


if __name__ == "__main__":
    main()
