"""Times bayestext on more threads and ranks, and rewrites those sections of docs/scaling.md.

Build the target `benchmarks` first, with -DBAYESTEXT_MPI=ON for the ranks.
"""

import os
import statistics
from functools import cached_property
from pathlib import Path
from typing import Any

from bench import ONE_CHAIN, summary
from tables import Table, Timings, peak_megabytes, rewrite_page, times


class Scaling(Timings):
    @cached_property
    def tenfold_events(self) -> Path:
        header, *rows = self.paper_events.read_text().splitlines()
        copies = (row.replace("\t", f"\t{copy}", 1) for copy in range(10) for row in rows)
        return self.write("tenfold.tsv", [header, *copies])

    def threads(self) -> Table:
        counts = [n for n in (2, 4, 8, 16) if n <= len(os.sched_getaffinity(0))]
        nips = [self.data / "corpora/nips.ldac.gz", "--format", "ldac"]
        kos = [self.data / "corpora/docword.kos.txt.gz", "--format", "uci"]
        jobs: dict[str, list[Any]] = {
            "LDA, KOS, K = 100": ["lda", *kos, "--topics", 100],
            "LDA, NIPS, K = 20": ["lda", *nips, "--topics", 20],
            "LDA, NIPS, K = 100": ["lda", *nips, "--topics", 100],
            "LDA, NIPS, K = 1,000": ["lda", *nips, "--topics", 1000],
            "JTI, NIPS, 20 + 3": ["jti", *nips, "--topics", 20, "--intentions", 3],
            "Events, paper size, K = 20": ["events", self.paper_events, "--frames", 20],
            "Events, paper size, K = 100": ["events", self.paper_events, "--frames", 100],
        }
        yield ["Fit", "ms on one thread", *(f"{n} threads" for n in counts)]
        for name, job in jobs.items():
            one, *more = (self.sweep_ms(job, n) for n in [1, *counts])
            yield [name, f"{one:.1f}", *(times(one / ms) for ms in more)]

    def sweep_ms(self, job: list[Any], threads: int) -> float:
        rest = f"--sweeps 40 --top-words 1 --no-checkpoint --threads {threads} --seed".split()
        fits = (summary(self.run(*job, *rest, seed)) for seed in self.seeds)
        return statistics.median(float(fit["sampling_seconds"]) for fit in fits) / 40 * 1e3

    def on_ranks(self, ranks: int, *arguments: object) -> tuple[Any, float]:
        """The summary and the peak memory of an event fit, with one thread on each rank."""
        out = self.folder / "ranks"
        peak = peak_megabytes(
            *(self.programs / "bayestext", "events", *arguments, "--out", out),
            *f"--threads 1 --quiet --overwrite {ONE_CHAIN}".split(),
            launcher=["mpirun", "--oversubscribe", "-n", str(ranks)],
        )
        return summary(out), peak

    def ranks(self) -> Table:
        yield [
            "Frames",
            "ms, 1 rank",
            "ms, 2 ranks",
            "Speed",
            "MB, 1 rank",
            "MB, each of 2",
            "Share",
        ]
        for frames in (20, 100):
            job = [self.tenfold_events, "--frames", frames, "--sweeps", 30]
            (one, alone), (two, each) = (self.on_ranks(ranks, *job) for ranks in (1, 2))
            ms = [fit["sampling_seconds"] / 30 * 1e3 for fit in (one, two)]
            yield [
                frames,
                *map(round, ms),
                times(ms[0] / ms[1]),
                round(alone),
                round(each),
                f"{each / alone:.0%}",
            ]

    def messages(self) -> Table:
        yield ["Events", "K", "P", "Ranks", "Measured, MB", "Formula, MB"]
        for events, k, p, ranks in [
            (self.paper_events, 20, 8, 2),
            (self.paper_events, 20, 8, 4),
            (self.paper_events, 100, 8, 3),
            (self.tenfold_events, 20, 32, 3),
        ]:
            # Each has one draw, so that they differ in nothing but six sweeps.
            short, long = (
                self.on_ranks(ranks, events, "--frames", k, "--sweeps", n, "--warmup", n - 1)[0]
                for n in (2, 8)
            )
            sent = [statistics.mean(fit["received_bytes"][1:]) for fit in (short, long)]
            words = long["vocabulary"] + p
            formula = 4 * k * words * (2 - 1 / p - 1 / ranks) + 4 * k * p * (p - 1)
            measured = (sent[1] - sent[0]) / 6
            yield [
                f"{long['tokens']:,}",
                k,
                p,
                ranks,
                f"{measured / 1e6:.2f}",
                f"{formula / 1e6:.2f}",
            ]


if __name__ == "__main__":
    sections = {"threads": "Threads", "ranks": "Ranks", "messages": "Messages"}
    rewrite_page(__doc__, "docs/scaling.md", Scaling, sections)
