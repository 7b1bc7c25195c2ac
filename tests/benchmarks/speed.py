"""Times bayestext beside tomotopy in one run, and prints the tables of docs/performance.md.

Usage: speed.py DATA [BUILD], after `cmake --build build --target bayestext_cli benchmarks`.
DATA holds corpora/nips.ldac.gz and events/paper_dyad_month_counts.tsv.gz.
"""

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import tomotopy

REPEATS = 3
LDA_SWEEPS = 200
EVENT_SWEEPS = 120
# The authors' program takes these seconds a sweep, by number of frames, on a core where
# tomotopy takes 81 ns a token on NIPS with 100 topics.
AUTHORS_SECONDS = {20: 1.3, 100: 5.2}
AUTHORS_CORE_NS = 81


@dataclass
class Timing:
    seconds_per_sweep: float
    tokens: int
    log_joint_per_token: float
    megabytes: float = 0

    @property
    def ns_per_token(self) -> float:
        return self.seconds_per_sweep / self.tokens * 1e9


def median(timings: list[Timing]) -> Timing:
    middle = statistics.median_low(t.seconds_per_sweep for t in timings)
    return next(t for t in timings if t.seconds_per_sweep == middle)


def time_bayestext(programs: Path, command: str, file: Path, options: str) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        arguments = [command, str(file), *options.split(), "--quiet", "--out", out]
        child = subprocess.Popen([programs / "bayestext", *arguments])
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"bayestext {' '.join(arguments)} failed")
        summary = json.loads(Path(out, "summary.json").read_text())
    return Timing(
        summary["sampling_seconds"] / summary["sweeps"],
        summary["tokens"],
        summary["log_joint_per_token"],
        usage.ru_maxrss / 1024,
    )


def time_tomotopy(ldac: Path, topics: int, seed: int) -> Timing:
    model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.01, seed=seed)
    model.optim_interval = 0
    with gzip.open(ldac, "rt") as lines:
        for line in lines:
            entries = (entry.split(":") for entry in line.split()[1:])
            model.add_doc([word for word, count in entries for _ in range(int(count))])
    model.train(0, workers=1)
    start = time.perf_counter()
    model.train(LDA_SWEEPS, workers=1)
    seconds = time.perf_counter() - start
    return Timing(seconds / LDA_SWEEPS, model.num_words, model.ll_per_word)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def compare_lda(programs: Path, nips: Path, topics: int) -> float:
    """Prints one row, and returns tomotopy's nanoseconds a token."""
    runs = []
    for seed in range(1, REPEATS + 1):
        common = f"--format ldac --sweeps {LDA_SWEEPS} --alpha 0.1 --beta 0.01 --seed {seed}"
        lda = f"{common} --topics {topics}"
        jti = (
            f"{common} --topics {topics - 3} --intentions 3 --intention-alpha 0.1"
            " --intention-beta 0.01 --gamma-a 4 --gamma-b 1"
        )
        runs.append(
            [
                time_tomotopy(nips, topics, seed),
                time_bayestext(programs, "lda", nips, f"{lda} --threads 1"),
                time_bayestext(programs, "lda", nips, f"{lda} --threads 2"),
                time_bayestext(programs, "jti", nips, f"{jti} --threads 1"),
            ]
        )
    peer, one, two, switched = (median(list(c)).ns_per_token for c in zip(*runs, strict=True))
    quality = (statistics.mean(run[i].log_joint_per_token for run in runs) for i in (0, 1))
    print_row(
        topics,
        f"{peer:.1f}",
        f"{one:.1f}",
        f"{peer / one:.2f}x",
        "; ".join(f"{value:.3f}" for value in quality),
        f"{one / two:.2f}x",
        f"{switched / one:.2f}x",
    )
    return peer


def compare_events(programs: Path, events: Path, frames: int, peer_ns: float) -> None:
    options = f"--frames {frames} --sweeps {EVENT_SWEEPS} --warmup 4 --threads"
    runs = [
        [time_bayestext(programs, "events", events, f"{options} {n}") for n in (1, 2)]
        for _ in range(REPEATS)
    ]
    one, two = (median(list(column)) for column in zip(*runs, strict=True))
    baseline = [str(programs / "benchmark_appendix"), str(events), str(frames), "6"]
    appendix = float(subprocess.check_output(baseline))
    authors = AUTHORS_SECONDS[frames] * peer_ns / AUTHORS_CORE_NS
    seconds = one.seconds_per_sweep
    print_row(
        frames,
        f"{seconds * 1e3:.1f}",
        f"{authors / seconds:.0f}x",
        f"{appendix / seconds:.1f}x",
        f"{seconds / two.seconds_per_sweep:.2f}x",
        f"{one.megabytes:.0f}",
    )


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    data = Path(sys.argv[1])
    programs = Path(sys.argv[2] if len(sys.argv) == 3 else "build", "bin")

    print_row("Topics", "tomotopy, ns", "LDA, ns", "Ratio", "Log joints", "2 threads", "JTI / LDA")
    print_row(*["---"] * 7)
    peer_ns = {k: compare_lda(programs, data / "corpora/nips.ldac.gz", k) for k in (20, 100)}

    print()
    print_row("Frames", "ms", "To the authors'", "To the appendix's", "2 threads", "Peak MB")
    print_row(*["---"] * 6)
    with tempfile.TemporaryDirectory() as folder:
        events = Path(folder, "events.tsv")
        counts = data / "events/paper_dyad_month_counts.tsv.gz"
        subprocess.check_call([programs / "benchmark_paper_size", counts, events])
        for frames in AUTHORS_SECONDS:
            compare_events(programs, events, frames, peer_ns[100])


if __name__ == "__main__":
    main()
