"""Measures the event model's fits on real data, and prints the figures of docs/performance.md.

Usage: event_quality.py DATA [BUILD], after `cmake --build build --target benchmarks`.
DATA holds the folder events/ that docs/performance.md describes.
"""

import math
import statistics
import subprocess

from bench import Bench, report, run_measures, summary, trace

SEEDS = range(1, 6)


def autocorrelation_time(values: list[float]) -> float:
    """By Geyer's initial positive sequence."""
    mean = statistics.mean(values)
    x = [value - mean for value in values]

    def covariance(lag: int) -> float:
        return sum(a * b for a, b in zip(x, x[lag:], strict=False))

    total = 0.0
    for lag in range(0, len(x) - 1, 2):
        if (pair := covariance(lag) + covariance(lag + 1)) <= 0:
            break
        total += pair
    return 2 * total / covariance(0) - 1


def israel_palestine(bench: Bench) -> None:
    options = "--format acl --frames 16 --sweeps 10000".split()
    fits = bench.fit_each_seed(
        SEEDS, "events", bench.data / "israel_palestine.acl.tsv.gz", *options
    )
    for name in ("tau2", "sigma2"):
        chains = (
            [
                statistics.fmean(math.log(float(v)) for k, v in row.items() if k.startswith(name))
                for row in trace(out)
                if row["warmup"] == "0"
            ]
            for out in fits
        )
        report(f"Autocorrelation time of mean log {name}", map(autocorrelation_time, chains))


def lexicon(bench: Bench) -> None:
    theirs = {
        line.split("\t")[2]: line.split("\t")[0] for line in bench.lines("path_matches.tsv.gz")
    }
    others = {line.split("\t")[5] for line in bench.lines("israel_palestine.acl.tsv.gz")} - set(
        theirs
    )
    tables = [
        "--patterns",
        bench.data / "tabari_verbs.tsv.gz",
        "--scale",
        bench.data / "cameo_scale.tsv",
    ]
    out = bench.run("match", bench.write("paths", [*theirs, *others]), *tables)
    ours = dict(line.split("\t")[:2] for line in (out / "matches.tsv").read_text().splitlines())
    report(
        "Share with the authors' code",
        [statistics.mean(ours.get(p) == c for p, c in theirs.items())],
    )
    report("Share of their unmatched paths matched", [statistics.mean(p in ours for p in others)])


def gulf(bench: Bench) -> None:
    options = "--frames 16 --since 1987-01-01 --min-dyad-events 200 --backtest 104"
    period = "--disputes-since 1993-01-04 --disputes-until 1999-03-28"
    disputes = ["--disputes", bench.data / "disputes.tsv", *period.split()]
    fits = bench.fit_each_seed(
        range(1, 5), "events", bench.data / "gulf.tsv.gz", *options.split(), *disputes
    )
    for part, name in [
        ("conflict", "auc"),
        ("conflict", "baseline_auc"),
        ("backtest", "model"),
        ("backtest", "last_value"),
        ("backtest", "average"),
    ]:
        report(f"Gulf {part} {name}", (summary(out)[part][name] for out in fits))


def paper_size(bench: Bench) -> None:
    events = bench.folder / "paper.tsv"
    counts = bench.data / "paper_dyad_month_counts.tsv.gz"
    subprocess.check_call([bench.programs / "benchmark_paper_size", counts, events])
    fits = bench.fit_each_seed(
        (1, 2), "events", events, "--frames", 20, *"--tau2-start 1 --sweeps 2000".split()
    )
    chains = [[float(row["tau2"]) for row in trace(out)] for out in fits]
    report("Long-run tau2", (statistics.mean(tau2[1000:]) for tau2 in chains))
    report(
        "tau2 at sweep 500 over that", (tau2[499] / statistics.mean(tau2[1000:]) for tau2 in chains)
    )


if __name__ == "__main__":
    run_measures(__doc__, "events", lexicon, gulf, israel_palestine, paper_size)
