"""Measures whole files of events, updates and rates under the defaults, for docs/performance.md.

Usage: live_quality.py DATA [BUILD], after building the program. Needs pandas.
DATA holds the folder events/ that docs/performance.md describes.
"""

import resource
from pathlib import Path
from typing import Any

import pandas
from bench import Bench, report, run_measures, summary


def curves(out: Path) -> Any:
    table = pandas.read_csv(out / "curves.tsv", sep="\t", keep_default_na=False)
    return table.set_index(["quantity", "source", "target", "date"])


def gaps(first: Path, second: Path) -> dict[str, float]:
    """Between two results' means, in posterior standard deviations. Frames have no common names."""
    a, b = curves(first).align(curves(second), join="inner")
    # A central 90% interval spans 3.29 standard deviations of a normal.
    each = (a["mean"] - b["mean"]).abs() / ((a.upper - a.lower + b.upper - b.lower) / 2 / 3.29)
    means = each.groupby("quantity").mean()
    return {name: means[name] for name in ("score", "score_trend", "rate", "conflict_intensity")}


def gulf_options(bench: Bench) -> list[object]:
    return ["--frames", 16, "--scale", bench.data / "weis_scale.tsv"]


def whole_file_and_update(bench: Bench) -> None:
    whole = bench.data / "gulf.tsv.gz"
    refits = [bench.run("events", whole, *gulf_options(bench), "--seed", seed) for seed in (2, 3)]
    seconds = [summary(out)["total_seconds"] for out in refits]
    report("Seconds", seconds)
    sampling = (summary(out)["sampling_seconds"] for out in refits)
    report("Share of all but sampling", (1 - a / b for a, b in zip(sampling, seconds, strict=True)))
    report("MB of results", (sum(f.stat().st_size for f in out.iterdir()) / 1e6 for out in refits))
    report("MB of memory", [resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6])
    kuwait = curves(bench.run("curves", refits[0], "--dyad", "IRQ:KWT"))["mean"]
    print("Iraq-Kuwait's peak of conflict:", kuwait["conflict_intensity"].idxmax())

    earlier = bench.run("events", whole, *gulf_options(bench), "--until", "1999-02-28")
    header, *rows = bench.lines("gulf.tsv.gz")
    march = bench.write("march.tsv", [header, *(row for row in rows if row >= "1999-03")])
    updated = bench.run("update", earlier, march)
    report(
        "An update's time over a refit's", (summary(updated)["total_seconds"] / s for s in seconds)
    )
    for name, between in gaps(*refits).items():
        report(f"Gap in {name} between two refits", [between])
        report("From the update to each", (gaps(updated, out)[name] for out in refits))


def rate_forecasts(bench: Bench) -> None:
    options = "--since 1987-01-01 --min-dyad-events 200 --backtest 104 --sweeps 20".split()
    out = bench.run("events", bench.data / "gulf.tsv.gz", *gulf_options(bench), *options)
    print("One-step forecasts of counts:", summary(out)["backtest"]["rate"])


if __name__ == "__main__":
    run_measures(__doc__, "events", rate_forecasts, whole_file_and_update, kind=Bench)
