"""Times bayestext beside its peers in one run, and rewrites those sections of docs/speed.md.

Build the target `benchmarks` first. Needs tomotopy, statsmodels, pandas and `mallet` on the path.
"""

import gzip
import math
import os
import statistics
import subprocess
import time
from collections import defaultdict
from functools import cached_property

import pandas
import peers
from bench import KOS, NIPS, ONE_CHAIN, POSTS, summary
from peers import Corpus
from tables import ROOT, Table, Timings, peak_megabytes, rewrite_page, times

SWEEPS = 100
# The authors' program takes these seconds a sweep, by number of frames, on a core where
# tomotopy takes 81 ns a token on NIPS with 100 topics.
AUTHORS_SECONDS = {20: 1.3, 100: 5.2}
AUTHORS_CORE_NS = 81
AUTHORS_ESS_PER_SECOND = 0.23


class Speed(Timings):
    @cached_property
    def corpora(self) -> dict[str, Corpus]:
        named = {"NIPS": NIPS, "KOS": KOS, "Posts": POSTS}
        return {
            title: Corpus(self.folder / title, self.documents(*file))
            for title, file in named.items()
        }

    @cached_property
    def tomotopy_ns(self) -> dict[int, float]:
        nips = self.corpora["NIPS"]
        return {
            k: peers.run_tomotopy(nips, k, 1, 1, 30).seconds / 30 / nips.tokens * 1e9
            for k in (20, 100)
        }

    def sweep_ns(self, program: str, model: str, corpus: Corpus, size: int, sweeps: int) -> float:
        last = self.lines_of(program, model, corpus.path, size, 1, 1, sweeps, "")[-1]
        return float(last.split()[1]) / sweeps / corpus.tokens * 1e9

    def race(
        self, corpus: Corpus, size: int, threads: int, seed: int, goals: list[float]
    ) -> list[float]:
        """Our seconds for SWEEPS sweeps, and then to reach each goal."""
        out = self.folder / "reached"
        lines = self.lines_of(
            "documents", "lda", corpus.path, size, threads, seed, SWEEPS, out, *goals
        )
        seconds = defaultdict(list)
        for name, value in map(str.split, lines):
            seconds[name].append(float(value))
        for i, goal in enumerate(goals):
            if seconds[f"goal_{i}"]:
                assert (
                    corpus.score(size, pandas.read_csv(f"{out}.{i}", header=None)[0]) > goal - 1e-6
                )
        reached = (min(seconds[f"goal_{i}"], default=math.inf) for i in range(len(goals)))
        return [seconds["sweep"][SWEEPS - 1], *reached]

    def compare(self, sizes: tuple[int, ...], names: list[str], threads: int) -> Table:
        runners = {"tomotopy": peers.run_tomotopy, "MALLET": peers.run_mallet}
        yield [
            "Corpus",
            "K",
            "Seeds",
            *(f"{name}, ns" for name in names),
            "Ours, ns",
            "For each sweep",
            "To equal quality",
        ]
        for title, corpus in self.corpora.items():
            for size in sizes:
                runs = [
                    [runners[name](corpus, size, threads, seed, SWEEPS) for seed in self.seeds]
                    for name in names
                ]
                theirs = [statistics.mean(run.seconds for run in own) for own in runs]
                goals = [statistics.mean(run.score for run in own) for own in runs]
                races = [self.race(corpus, size, threads, seed, goals) for seed in self.seeds]
                ours, *reached = map(statistics.mean, zip(*races, strict=True))
                each = (
                    f"{seconds / SWEEPS / corpus.tokens * 1e9:.1f}" for seconds in (*theirs, ours)
                )
                to_quality = min(a / b for a, b in zip(theirs, reached, strict=True))
                yield [
                    title,
                    size,
                    len(self.seeds),
                    *each,
                    times(min(theirs) / ours),
                    times(to_quality),
                ]

    def lda(self) -> Table:
        return self.compare((20, 100), ["tomotopy", "MALLET"], 1)

    def lda_threaded(self) -> Table:
        return self.compare((20, 100), ["tomotopy", "MALLET"], 2)

    def many_topics(self) -> Table:
        return self.compare((500, 1000), ["MALLET"], 1)

    def many_topics_threaded(self) -> Table:
        return self.compare((500, 1000), ["MALLET"], 2)

    def jti(self) -> Table:
        yield ["Topics, beside 3 intentions", "JTI, ns", "LDA, ns", "JTI / LDA"]
        for topics in (7, 20, 100, 500):
            jti, lda = (
                self.sweep_ns("documents", model, self.corpora["NIPS"], topics + 3, 50)
                for model in ("jti", "lda")
            )
            yield [topics, f"{jti:.1f}", f"{lda:.1f}", times(jti / lda)]

    def vector_widths(self) -> Table:
        yield ["Build", "K", "tomotopy, ns", "Ours, ns", "For each sweep"]
        for level in ("x86-64-v3", "x86-64"):
            for size, theirs in self.tomotopy_ns.items():
                ours = self.sweep_ns(f"documents_{level}", "lda", self.corpora["NIPS"], size, 30)
                yield [
                    f"`-march={level}`",
                    size,
                    f"{theirs:.1f}",
                    f"{ours:.1f}",
                    times(theirs / ours),
                ]

    def inference(self) -> Table:
        yield ["200 documents of", "K", "One at a time", "As a batch"]
        for title in ("NIPS", "KOS"):
            for size in (20, 100):
                corpus = self.corpora[title]
                ours = dict(
                    map(str.split, self.lines_of("documents", "infer", corpus.path, size, 200))
                )
                theirs = peers.tomotopy_inference(corpus, size, 200)
                yield [title, size, *(times(theirs[way] / float(ours[way])) for way in theirs)]

    def memory(self) -> Table:
        yield ["Corpus", "K", "tomotopy with Python, MB", "`bayestext lda`, MB"]
        for title in ("NIPS", "Posts"):
            for size in (100, 1000):
                corpus = self.corpora[title]
                options = (
                    f"--format tokens --topics {size} --sweeps 4 --threads 1 {ONE_CHAIN}"
                    " --overwrite --out"
                )
                ours = peak_megabytes(
                    self.programs / "bayestext",
                    "lda",
                    corpus.path,
                    *options.split(),
                    self.folder / "out",
                )
                yield [
                    title,
                    size,
                    round(peak_megabytes(*peers.tomotopy_command(corpus, size))),
                    round(ours),
                ]

    def events(self) -> Table:
        yield ["Frames", "ms", "To the authors'", "To the appendix's", "2 threads", "Peak MB"]
        for frames, authors in AUTHORS_SECONDS.items():
            seconds = []
            for threads in (2, 1):
                out = self.folder / f"{frames}_{threads}"
                options = (
                    f"--frames {frames} --sweeps 120 --warmup 100 --threads {threads}"
                    f" {ONE_CHAIN} --out"
                )
                peak = peak_megabytes(
                    self.programs / "bayestext", "events", self.paper_events, *options.split(), out
                )
                seconds.append(summary(out)["sampling_seconds"] / 120)
            two, one = seconds
            appendix = float(
                self.lines_of("features", "appendix", self.paper_events, frames)[0].split()[1]
            )
            scaled = authors * self.tomotopy_ns[100] / AUTHORS_CORE_NS
            yield [
                frames,
                f"{one * 1e3:.1f}",
                times(scaled / one),
                times(appendix / one),
                times(one / two),
                round(peak),
            ]

    def effective_samples(self) -> Table:
        yield ["Seed", "ms a sweep", "Effective samples of tau2 a second", "To the authors'"]
        authors = AUTHORS_ESS_PER_SECOND * AUTHORS_CORE_NS / self.tomotopy_ns[100]
        for seed in range(1, 5):
            events = self.data / "events/israel_palestine.acl.tsv.gz"
            out = self.run(
                "events",
                events,
                *f"--format acl --frames 16 --sweeps 10000 --threads 1 --seed {seed}".split(),
            )
            facts = summary(out)
            sweep = facts["sampling_seconds"] / facts["sweeps"]
            ess = pandas.read_csv(out / "diagnostics.tsv", sep="\t", index_col=0).bulk_ess["tau2"]
            rate = ess / (sweep * (facts["sweeps"] - facts["warmup"]))
            yield [seed, f"{sweep * 1e3:.2f}", f"{rate:.1f}", times(rate / authors)]

    def ffbs(self) -> Table:
        yield ["Series of 1,149 steps", "Ours, ms", "To statsmodels' default", "To its CFA method"]
        theirs = [peers.statsmodels_seconds(method, 1000) / 1000 for method in ("kfs", "cfa")]
        for name, value in (line.split("\t") for line in self.lines_of("features", "ffbs")):
            each = float(value) / int(name.split()[0])
            yield [name, f"{float(value) * 1e3:.3g}", *(times(peer / each) for peer in theirs)]

    def shapes(self) -> Table:
        yield ["K = 37; ns for each token", "Sweep", "Log joint", "Posterior means"]
        rows = defaultdict(list)
        for name, _, value in (line.split("\t") for line in self.lines_of("features", "shapes")):
            rows[name].append(f"{float(value) * 1e9:.1f}")
        yield from ([name, *values] for name, values in rows.items())

    def components(self) -> Table:
        yield ["One call, in double precision", "Microseconds"]
        for name, value in (line.split("\t") for line in self.lines_of("features", "components")):
            yield [name, round(float(value) * 1e6, 2)]

    def command_line(self) -> Table:
        yield ["One thread, 20 sweeps", "Sampling, s", "All else, s"]
        events = self.data / "events"
        header, *rows = self.paper_events.read_text().splitlines()
        million = self.write("million.tsv", [header, *(rows * 3)[:1_000_000]])
        with gzip.open(self.folder / "half.csv.gz", "wt") as half:
            pandas.read_csv(self.data / "debate/replies.csv.gz")[::2].to_csv(half)
        jobs: dict[str, list[object]] = {
            "1,000,000 event rows, 1 frame": ["events", million, "--frames", 1],
            "Paper size, 100 frames": ["events", self.paper_events, "--frames", 100],
            "Gulf, with a scale and disputes": [
                "events",
                events / "gulf.tsv.gz",
                "--frames",
                16,
                "--min-dyad-events",
                200,
                "--scale",
                events / "weis_scale.tsv",
                "--disputes",
                events / "disputes.tsv",
            ],
            "Israel-Palestine by day": [
                "events",
                events / "israel_palestine.acl.tsv.gz",
                *"--format acl --frames 16 --step day".split(),
            ],
            "Posts as raw text, JTI with seeds": [
                "jti",
                self.data / "debate/posts.csv.gz",
                *"--topics 50 --intentions 2 --seeds english".split(),
            ],
            "Replies, with half of them as `--heldout`": [
                "lda",
                self.data / "debate/replies.csv.gz",
                "--topics",
                20,
                "--heldout",
                self.folder / "half.csv.gz",
            ],
            "NIPS as LDA-C, K = 100": [
                "lda",
                self.data / "corpora/nips.ldac.gz",
                *"--format ldac --topics 100".split(),
            ],
            "KOS as UCI, K = 1,000": [
                "lda",
                self.data / "corpora/docword.kos.txt.gz",
                *"--format uci --topics 1000".split(),
            ],
        }
        for name, (command, *arguments) in jobs.items():
            facts = summary(self.run(str(command), *arguments, "--sweeps", 20, "--threads", 1))
            sampling = facts["sampling_seconds"]
            yield [name, f"{sampling:.2f}", f"{facts['total_seconds'] - sampling:.2f}"]

    def compiling(self) -> Table:
        yield ["examples/top_words.cpp at -O2", "Seconds"]
        source = (ROOT / "examples/top_words.cpp").read_text()
        flags = "-std=c++23 -O2 -march=native -fopenmp -I/usr/include/eigen3 -x c++ -c -"
        for name, more in {
            "From headers alone": "",
            "The same, with all of `bayestext.hpp`": "-include bayestext/bayestext.hpp",
            "For `bayestext::compiled`": "-DBAYESTEXT_COMPILED -DBAYESTEXT_COMPILED_BULK",
        }.items():
            start = time.perf_counter()
            subprocess.run(
                ["c++", f"-I{ROOT}/include", *f"{more} {flags}".split(), "-o", os.devnull],
                input=source,
                text=True,
                check=True,
            )
            yield [name, f"{time.perf_counter() - start:.1f}"]


SECTIONS = {
    "lda": "LDA",
    "lda_threaded": "LDA on two threads",
    "many_topics": "Many topics",
    "many_topics_threaded": "Many topics on two threads",
    "jti": "JTI",
    "vector_widths": "Vector widths",
    "inference": "New documents",
    "memory": "Memory",
    "events": "Event model",
    "effective_samples": "Effective samples",
    "ffbs": "FFBS",
    "shapes": "Unusual shapes",
    "components": "Components",
    "command_line": "Command line",
    "compiling": "Compiling",
}


if __name__ == "__main__":
    rewrite_page(__doc__, "docs/speed.md", Speed, SECTIONS)
